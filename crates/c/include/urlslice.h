// The C API of urlslice. Licence: MIT OR Apache-2.0.
// Generated from crates/c/src; `URLSLICE_WRITE_HEADER=1 cargo test -p urlslice-c` writes it.
//
// Errors. A call that can fail returns a status, and writes a message to `error` unless that is NULL.
// Text. It is a pointer with a length, needs no NUL at its end, and may be NULL if the length is 0.
// Ownership. No call keeps a pointer after it returns. What it gives you is yours to free or release.
// Threads. Every call works on the calling thread, and any number may run at once, on one plan too.

#ifndef URLSLICE_H
#define URLSLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Those of Arrow's C data interface. Any Arrow library, or nanoarrow, defines them.
struct ArrowArray;
struct ArrowSchema;

// The reading for lists of URLs: `example.com/a` has a host.
#define URLSLICE_READING_WEB 0

// The reading of RFC 3986, for links: `example.com/a` is a path.
#define URLSLICE_READING_REFERENCE 1

// The reading for the targets of HTTP requests: `//a/b` is a path.
#define URLSLICE_READING_TARGET 2

// Fields, rewrites and tests that are ready to be applied. It never changes.
typedef struct urlslice_plan urlslice_plan;

// How a call has ended. Later versions may add codes, so take any but `URLSLICE_OK` as a failure.
typedef int32_t urlslice_status;

// Why a call has failed. A call that succeeds leaves it alone.
typedef struct urlslice_error {
  // UTF-8, with a NUL at its end. A longer message is cut.
  char message[1024];
} urlslice_error;

// A slice of the URL that was split, without a NUL at its end.
typedef struct urlslice_text {
  // NULL if the part is absent, which differs from being empty.
  const char *data;
  // In bytes.
  size_t length;
} urlslice_text;

// The parts of one URL.
typedef struct urlslice_parts {
  // Without its `:`.
  struct urlslice_text scheme;
  // Without its `@`.
  struct urlslice_text userinfo;
  // As written, with the brackets of an IPv6 address.
  struct urlslice_text host;
  // As written, number or not.
  struct urlslice_text port;
  // Never absent, but may be empty.
  struct urlslice_text path;
  // Without its `?`.
  struct urlslice_text query;
  // Without its `#`.
  struct urlslice_text fragment;
} urlslice_parts;

// Your arrays, each with room for `capacity` rows. One that is NULL is not written. They must overlap
// neither each other nor the input. The cuts count from the start of their URL, as in docs/offsets.md.
typedef struct urlslice_columns {
  // The most rows to write.
  size_t capacity;
  // Where the URL starts in the buffer of lines; 0 for a separate string.
  uint64_t *offset;
  // Where the scheme's `:` is, or 0 without a scheme.
  uint32_t *scheme_end;
  // After any `//`.
  uint32_t *authority_start;
  // After any userinfo and its `@`.
  uint32_t *host_start;
  // Before any `:` and port.
  uint32_t *host_end;
  // Where the authority ends.
  uint32_t *path_start;
  // Where the `?` or `#` is, or else the length.
  uint32_t *path_end;
  // Where the `#` is, or else the length.
  uint32_t *query_end;
  // The URL's length.
  uint32_t *length;
  // Whether the URL holds a `%`.
  bool *escaped;
} urlslice_columns;

// It has succeeded.
#define URLSLICE_OK 0

// An argument is wrong, such as a NULL, a plan or an array's type; or a plan's list cannot be read.
#define URLSLICE_INVALID 1

// There are more rows than the columns have room for.
#define URLSLICE_NO_ROOM 2

// A URL has about 4 GiB or more, or an array or a column of its result over 2 GiB.
#define URLSLICE_TOO_LARGE 3

// The library has a bug. Please report it.
#define URLSLICE_BUG 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". The string is never freed.
const char *urlslice_version(void);

// Prepares a plan from a JSON object of options, such as `{"fields": ["domain"], "where": ["scheme=https"]}`.
// Any list that it names is read now. After a failure, `*plan` is NULL.
urlslice_status urlslice_plan_new(const char *json,
                                  size_t length,
                                  struct urlslice_plan **plan,
                                  struct urlslice_error *error);

// Frees a plan that no call is using. NULL is allowed. Its results stay valid.
void urlslice_plan_free(struct urlslice_plan *plan);

// Gives a struct array with the plan's columns, for the rows that pass its tests.
//
// `urls` is an array of strings or bytes in any layout, or a struct of two such arrays: links, and a base for each.
// The call takes it over and releases it, after a failure too. `schema` describes it, and is only read.
// After a success, you release `result_schema` and `result`; after a failure they are unchanged.
urlslice_status urlslice_plan_apply(const struct urlslice_plan *plan,
                                    const struct ArrowSchema *schema,
                                    struct ArrowArray *urls,
                                    struct ArrowSchema *result_schema,
                                    struct ArrowArray *result,
                                    struct urlslice_error *error);

// As `urlslice_plan_apply`, but gives an array of booleans: whether each row passes the plan's tests.
urlslice_status urlslice_plan_matches(const struct urlslice_plan *plan,
                                      const struct ArrowSchema *schema,
                                      struct ArrowArray *urls,
                                      struct ArrowSchema *result_schema,
                                      struct ArrowArray *result,
                                      struct urlslice_error *error);

// Splits one URL. Any bytes split, and nothing is trimmed, decoded or copied.
urlslice_status urlslice_split(const char *url,
                               size_t length,
                               int32_t reading,
                               struct urlslice_parts *parts,
                               struct urlslice_error *error);

// Splits a buffer of any size with one URL on each line, and sets `rows` to their number.
//
// A line ends at LF or CRLF, and the last needs no end. Blanks around a URL are no part of it, and a blank
// line gives no row. With `URLSLICE_NO_ROOM`, the first `capacity` rows are written and `rows` counts all.
urlslice_status urlslice_split_lines(const char *text,
                                     size_t length,
                                     int32_t reading,
                                     const struct urlslice_columns *columns,
                                     size_t *rows,
                                     struct urlslice_error *error);

// Splits `count` URLs that each lie on their own, into one row each. Nothing is trimmed.
//
// With `URLSLICE_NO_ROOM`, nothing is written.
urlslice_status urlslice_split_each(const char *const *urls,
                                    const size_t *lengths,
                                    size_t count,
                                    int32_t reading,
                                    const struct urlslice_columns *columns,
                                    struct urlslice_error *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* URLSLICE_H */
