# The core as WebAssembly, and the page and script that carry it.
CJSON_SRC ?= build/source/cjson
WEB_FILES := $(shell find web wasm -type f ! -name '*.[ch]') $(wildcard samples/*.json schemas/*.json) \
	docs/lab.md examples/pingpong.c

# Only the simulator's inner loops are worth their size at -O3.
WASM_OPTIMIZE = -Oz
HOT_FOLDERS := hardware replay sim kernel engine timeline
$(foreach folder,$(HOT_FOLDERS),build/wasm/core/$(folder)/%.o): WASM_OPTIMIZE = -O3
build/wasm/core/util/%.o: WASM_OPTIMIZE = -Os
WASM_FLAGS = $(COMMON_FLAGS) -isystem $(CJSON_SRC) -msimd128 -mbulk-memory $(WASM_OPTIMIZE)

build/source/cjson/cJSON.c:
	@scripts/debian-source.sh cjson

build/wasm/cJSON.o: $(CJSON_SRC)/cJSON.c
	@mkdir -p $(@D)
	@emcc -Os -c $< -o $@

build/wasm/%.o: %.c | $(CJSON_SRC)/cJSON.c
	@mkdir -p $(@D) && echo "emcc $<"
	@emcc $(WASM_FLAGS) -MMD -MP -c $< -o $@

# What only the page calls is a shared library, so that the embeddable script need not carry it.
WASM_SOURCES := $(CORE) $(filter-out wasm/format.c,$(filter wasm/%.c,$(C_FILES)))
PAGE_ONLY := core/explain/% core/analysis/class% core/report/distributions.c \
	wasm/class.c wasm/explain.c wasm/input.c wasm/sandbox.c

build/wasm/page/%.o: %.c | $(CJSON_SRC)/cJSON.c
	@mkdir -p $(@D) && echo "emcc $<"
	@emcc $(WASM_FLAGS) -fPIC -fvisibility=hidden -MMD -MP -c $< -o $@

build/page.wasm: $(patsubst %.c,build/wasm/page/%.o,$(filter $(PAGE_ONLY),$(WASM_SOURCES)))
	@echo "link $@"
	@emcc -Oz -msimd128 -mbulk-memory -sSIDE_MODULE=2 -sWASM_BIGINT $^ -o $@

# The library shares the core's stack pointer, which one object must allow.
build/wasm/wasm/bridge.o: WASM_FLAGS += -mmutable-globals

# No JavaScript glue: wasm/host.ts and wasm/library.ts are the whole loader.
CORE_OBJECTS := $(patsubst %.c,build/wasm/%.o,$(filter-out $(PAGE_ONLY),$(WASM_SOURCES))) \
	build/wasm/cJSON.o
build/core.wasm: $(CORE_OBJECTS) build/page.wasm scripts/imports.mjs
	@echo "link $@"
	@emcc -Os -msimd128 -mbulk-memory --no-entry -sALLOW_MEMORY_GROWTH \
	  -sALLOW_TABLE_GROWTH -sTOTAL_STACK=1MB -sMALLOC=emmalloc \
	  $$(node scripts/imports.mjs build/page.wasm) $(CORE_OBJECTS) -o $@

# The number formats alone, for the page's own thread. They allocate nothing.
build/format.wasm: $(patsubst %.c,build/wasm/%.o,wasm/format.c $(filter core/util/%,$(CORE)))
	@echo "link $@"
	@emcc -Oz -msimd128 -mbulk-memory --no-entry -sINITIAL_MEMORY=64KB -sTOTAL_STACK=32KB $^ -o $@

build/program.js dist/index.html build/core.mjs: scripts/bundle.mjs scripts/plugins.mjs \
		build/core.wasm build/page.wasm build/format.wasm $(WEB_FILES)
	@node scripts/bundle.mjs $@

# What the core hands to TypeScript is described in schemas/, beside the formats of users' files.
FILE_SCHEMAS := $(patsubst %,schemas/%.schema.json,machine results scenario)
REPLY_SCHEMAS := $(filter-out $(FILE_SCHEMAS),$(wildcard schemas/*.schema.json))
TYPES := $(REPLY_SCHEMAS:schemas/%.schema.json=build/generated/%.ts)

$(TYPES): build/generated/%.ts: $(REPLY_SCHEMAS) scripts/types.mjs
	@mkdir -p $(@D)
	@node scripts/types.mjs schemas/$*.schema.json > $@

build/program.js dist/index.html build/core.mjs: | $(TYPES)

# `make schemas` brings the types and the list of names up to date, and builds nothing else.
.PHONY: schemas
schemas:
	@scripts/setup.sh web
	@$(SUBMAKE) $(TYPES)
	@node scripts/names.mjs > docs/names.md

# The client for Node is small, and every test of the WebAssembly needs it.
dist/index.html: | build/core.mjs

.PHONY: all-web
all-web: dist/switchlab.js dist/index.html
