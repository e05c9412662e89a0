# What other people's pages load, and `make dist`, which packs it. See docs/embedding.md.
EMBEDDABLES := dist/switchlab.js dist/switchlab.mjs dist/embed.html
NPM_FILES := $(EMBEDDABLES) dist/switchlab.d.ts dist/THIRD-PARTY-NOTICES.txt

$(EMBEDDABLES): build/program.js scripts/embeddable.mjs
	@node scripts/embeddable.mjs $@

dist/switchlab.d.ts: web/switchlab.d.ts
	@mkdir -p $(@D) && cp $< $@

dist/THIRD-PARTY-NOTICES.txt: scripts/notices.sh build/program.js
	@mkdir -p $(@D) && scripts/notices.sh page > $@

dist/index.html: | $(NPM_FILES)

.PHONY: dist npm-files
dist: all
	@rm -rf dist/site dist/switchlab-*.tgz && mkdir dist/site
	@cp dist/index.html $(NPM_FILES) LICENSE dist/site
	@npm pack --silent --ignore-scripts --pack-destination dist >/dev/null
	@echo "Copy dist/site/ to any web server, or npm install dist/switchlab-$(VERSION).tgz"

# npm makes this when it installs from git, having already installed the packages in the lock file.
npm-files:
	@cp package-lock.json node_modules/.installed && scripts/setup.sh web
	@$(SUBMAKE) $(NPM_FILES)
