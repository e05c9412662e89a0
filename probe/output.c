#include "probe/output.h"

#include "core/util/text.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEW_NAME "switchlab-results"

enum { LARGEST_RESULTS_BYTES = 384 * KIB };

/* Everything here that fails leaves the cause in errno. */

static bool flush_to_disk(int file) {
  if (fsync(file) == 0) return true;
  return errno == EINVAL || errno == ENOTSUP; /* A pipe or a terminal has no disk. */
}

/* Closes the file. */
static bool write_all(int file, const char *text) {
  size_t left = strlen(text);
  while (left > 0) {
    ssize_t written = write(file, text, left);
    if (written <= 0) break;
    text += written;
    left -= (size_t)written;
  }
  bool stored = left == 0 && flush_to_disk(file);
  bool closed = close(file) == 0;
  return stored && closed;
}

static void discard(char *path) {
  int cause = errno;
  unlink(path);
  free(path);
  errno = cause;
}

/* Fills a new file named by a pattern that ends in XXXXXX and then `suffix`. */
static char *write_unique(Text *pattern, const char *suffix, const char *text) {
  text_add(pattern, "XXXXXX%s", suffix);
  char *path = text_take(pattern);
  int file = mkstemps(path, (int)strlen(suffix));
  if (file < 0) {
    free(path);
    return NULL;
  }
  if (write_all(file, text)) return path;
  discard(path);
  return NULL;
}

/* A hidden file in the target's folder, from where renaming is atomic. */
static char *write_draft(const char *target, const char *text) {
  const char *slash = strrchr(target, '/');
  int folder_length = slash ? (int)(slash + 1 - target) : 0;
  Text pattern = {0};
  text_add(&pattern, "%.*s.switchlab-", folder_length, target);
  return write_unique(&pattern, "", text);
}

static const char *follow_links(const char *path, char resolved[PATH_MAX]) {
  return realpath(path, resolved) ? resolved : path;
}

/* A device or a pipe is written to, never replaced. */
static bool is_stream(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

/* The only sure test of room is to write as much as a run could. */
static bool has_room_beside(const char *path) {
  char *filler = allocate(LARGEST_RESULTS_BYTES + 1, 1);
  memset(filler, ' ', LARGEST_RESULTS_BYTES);
  char resolved[PATH_MAX];
  char *draft = write_draft(follow_links(path, resolved), filler);
  free(filler);
  if (!draft) return false;
  discard(draft);
  return true;
}

static bool can_write(const char *path) {
  if (strcmp(path, "-") == 0) return fcntl(STDOUT_FILENO, F_GETFD) >= 0;
  struct stat status;
  if (stat(path, &status) != 0) {
    bool is_new = errno == ENOENT && *path != '\0';
    return is_new && has_room_beside(path);
  }
  if (S_ISDIR(status.st_mode)) {
    errno = EISDIR;
    return false;
  }
  if (access(path, W_OK) != 0) return false;
  return is_stream(path) || has_room_beside(path);
}

static bool blame(const char *path, Error *error) {
  if (!path) return fail(error, "cannot write in the current folder: %s", strerror(errno));
  return fail(error, "cannot write \"%.250s\": %s", path, strerror(errno));
}

bool output_check(const char *path, Error *error) {
  if (can_write(path ? path : "." NEW_NAME)) return true;
  return blame(path, error);
}

/* Creating the file is what claims the name, so two runs at once get one each. */
static bool claim_new_name(char name[PATH_MAX]) {
  for (int number = 1;; number++) {
    if (number == 1)
      snprintf(name, PATH_MAX, NEW_NAME ".json");
    else
      snprintf(name, PATH_MAX, NEW_NAME "-%d.json", number);
    int file = open(name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file >= 0) {
      close(file);
      return true;
    }
    if (errno != EEXIST) return false;
  }
}

/* That of the file to be replaced, or else what a new file would get. */
static mode_t mode_for(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0) return status.st_mode & 0777;
  mode_t mask = umask(0); /* It can be read only by setting it. */
  umask(mask);
  return 0666 & ~mask;
}

static char *save_to_stream(const char *path, const char *text) {
  int file = strcmp(path, "-") == 0 ? dup(STDOUT_FILENO) : open(path, O_WRONLY);
  if (file < 0 || !write_all(file, text)) return NULL;
  return strdup(path);
}

/* Either way, the draft is gone afterwards. */
static bool put_in_place(char *draft, const char *target) {
  chmod(draft, mode_for(target));
  if (rename(draft, target) != 0) {
    discard(draft);
    return false;
  }
  free(draft);
  return true;
}

static char *save_as_new(const char *text) {
  char *draft = write_draft("", text);
  if (!draft) return NULL;
  char name[PATH_MAX];
  if (!claim_new_name(name)) {
    discard(draft);
    return NULL;
  }
  return put_in_place(draft, name) ? strdup(name) : NULL;
}

static char *save_over(const char *path, const char *text) {
  char resolved[PATH_MAX];
  const char *target = follow_links(path, resolved);
  char *draft = write_draft(target, text);
  if (!draft) return NULL;
  return put_in_place(draft, target) ? strdup(path) : NULL;
}

static char *save(const char *path, const char *text) {
  if (!path) return save_as_new(text);
  if (is_stream(path)) return save_to_stream(path, text);
  return save_over(path, text);
}

char *output_save(const char *path, const char *text, Error *error) {
  char *saved = save(path, text);
  if (!saved) blame(path, error);
  return saved;
}

char *output_rescue(const char *text) {
  const char *folder = getenv("TMPDIR");
  Text pattern = {0};
  text_add(&pattern, "%s/" NEW_NAME "-", folder && *folder ? folder : "/tmp");
  return write_unique(&pattern, ".json", text);
}
