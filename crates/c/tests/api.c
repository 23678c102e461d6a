// Uses each call of the C API, rightly and wrongly. Buffers are on the heap and have no spare byte,
// so that valgrind or the address sanitizer sees any overrun.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "urlslice.h"

// As the specification of Arrow's C data interface lays them out.
struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

enum { WEB = URLSLICE_READING_WEB };

static bool is(urlslice_text text, const char *want) {
    return text.data && text.length == strlen(want) && memcmp(text.data, want, text.length) == 0;
}

static char *without_nul(const char *text) {
    return memcpy(malloc(strlen(text)), text, strlen(text));
}

static void one_url(void) {
    const char *whole = "https://kim@example.com:8080/a?#top";
    char *url = without_nul(whole);
    urlslice_parts parts;
    urlslice_error error;
    assert(urlslice_split(url, strlen(whole), WEB, &parts, NULL) == URLSLICE_OK);
    assert(is(parts.scheme, "https") && is(parts.userinfo, "kim") && is(parts.host, "example.com"));
    assert(is(parts.port, "8080") && is(parts.path, "/a") && is(parts.query, "") && is(parts.fragment, "top"));
    free(url);

    assert(urlslice_split("a.org/b", 7, WEB, &parts, NULL) == URLSLICE_OK && is(parts.host, "a.org"));
    assert(urlslice_split("a.org/b", 7, URLSLICE_READING_REFERENCE, &parts, NULL) == URLSLICE_OK);
    assert(!parts.host.data && is(parts.path, "a.org/b"));
    assert(urlslice_split("//a/b", 5, URLSLICE_READING_TARGET, &parts, NULL) == URLSLICE_OK);
    assert(is(parts.path, "//a/b"));
    assert(urlslice_split(NULL, 0, WEB, &parts, NULL) == URLSLICE_OK);
    assert(is(parts.path, "") && !parts.query.data);

    assert(urlslice_split(NULL, 1, WEB, &parts, &error) == URLSLICE_INVALID && strstr(error.message, "`url`"));
    assert(urlslice_split("a", 1, WEB, NULL, &error) == URLSLICE_INVALID && strstr(error.message, "`parts`"));
    assert(urlslice_split("a", 1, 9, &parts, &error) == URLSLICE_INVALID && strstr(error.message, "reading 9"));
    assert(urlslice_split("a", (size_t)-1, WEB, &parts, NULL) == URLSLICE_INVALID);
}

static urlslice_columns with_room(size_t rows) {
    return (urlslice_columns){
        .capacity = rows,
        .offset = malloc(rows * sizeof(uint64_t)),
        .host_start = malloc(rows * sizeof(uint32_t)),
        .host_end = malloc(rows * sizeof(uint32_t)),
        .escaped = malloc(rows * sizeof(bool)),
    };
}

static void free_columns(urlslice_columns columns) {
    free(columns.offset);
    free(columns.host_start);
    free(columns.host_end);
    free(columns.escaped);
}

// There are enough lines for several of the library's pieces.
static void lines(void) {
    const char *two = " http://a.org/%20\r\n\nbb.org\n";
    const size_t step = strlen(two), all = 20000, length = all / 2 * step - 1;
    char *text = malloc(length);
    for (size_t at = 0; at < length; at++) text[at] = two[at % step];

    size_t rows, rooms[] = {0, 1, 7001, all - 1, all};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        urlslice_columns columns = with_room(rooms[i]);
        urlslice_status status = urlslice_split_lines(text, length, WEB, &columns, &rows, NULL);
        assert(rows == all && status == (rooms[i] == all ? URLSLICE_OK : URLSLICE_NO_ROOM));
        for (size_t row = 0; row < rooms[i]; row++) {
            const char *host = text + columns.offset[row] + columns.host_start[row];
            assert(columns.offset[row] == row / 2 * step + (row % 2 ? 20 : 1));
            assert(is((urlslice_text){host, columns.host_end[row] - columns.host_start[row]}, row % 2 ? "bb.org" : "a.org"));
            assert(columns.escaped[row] == (row % 2 == 0));
        }
        free_columns(columns);
    }
    free(text);

    urlslice_columns none = {0};
    assert(urlslice_split_lines(NULL, 0, WEB, &none, &rows, NULL) == URLSLICE_OK && rows == 0);
    assert(urlslice_split_lines(NULL, 1, WEB, &none, &rows, NULL) == URLSLICE_INVALID);
    assert(urlslice_split_lines("a", 1, WEB, NULL, &rows, NULL) == URLSLICE_INVALID);
    assert(urlslice_split_lines("a", 1, WEB, &none, NULL, NULL) == URLSLICE_INVALID);
}

static void separate_strings(void) {
    enum { COUNT = 2500 };
    static const char *urls[COUNT];
    static size_t lengths[COUNT];
    char *url = without_nul("http://a.org");
    for (size_t row = 0; row < COUNT; row++) {
        urls[row] = row % 2 ? url : NULL;
        lengths[row] = row % 2 ? 12 : 0;
    }
    urlslice_error error;
    urlslice_columns columns = with_room(COUNT), few = with_room(COUNT - 1);
    assert(urlslice_split_each(urls, lengths, COUNT, WEB, &columns, NULL) == URLSLICE_OK);
    for (size_t row = 0; row < COUNT; row++) assert(columns.host_end[row] == lengths[row] && !columns.offset[row]);

    assert(urlslice_split_each(urls, lengths, COUNT, WEB, &few, NULL) == URLSLICE_NO_ROOM);
    assert(urlslice_split_each(NULL, NULL, 0, WEB, &few, NULL) == URLSLICE_OK);
    assert(urlslice_split_each(NULL, lengths, 1, WEB, &few, NULL) == URLSLICE_INVALID);
    assert(urlslice_split_each(urls, NULL, 1, WEB, &few, NULL) == URLSLICE_INVALID);
    assert(urlslice_split_each(urls, lengths, 1, WEB, NULL, NULL) == URLSLICE_INVALID);
    lengths[2] = 1;
    assert(urlslice_split_each(urls, lengths, 3, WEB, &few, &error) == URLSLICE_INVALID && strstr(error.message, "row 2"));
    free_columns(columns);
    free_columns(few);
    free(url);
}

static void release_schema(struct ArrowSchema *schema) { schema->release = NULL; }

// A leak or a second release shows as a fault of this allocation.
static void release_array(struct ArrowArray *array) {
    free(array->buffers);
    array->release = NULL;
}

static struct ArrowArray two_urls(void) {
    static const int32_t offsets[] = {0, 16, 21};
    const void **buffers = malloc(3 * sizeof *buffers);
    buffers[0] = NULL;
    buffers[1] = offsets;
    buffers[2] = "http://w.a.co.ukb.org";
    return (struct ArrowArray){.length = 2, .n_buffers = 3, .buffers = buffers, .release = release_array};
}

static const struct ArrowSchema strings = {.format = "u", .release = release_schema};

static void *apply_often(void *plan) {
    for (int round = 0; round < 20; round++) {
        struct ArrowArray urls = two_urls(), result;
        struct ArrowSchema schema;
        assert(urlslice_plan_apply(plan, &strings, &urls, &schema, &result, NULL) == URLSLICE_OK);
        assert(!urls.release && result.length == 1 && strcmp(schema.children[0]->name, "domain") == 0);
        assert(memcmp(result.children[0]->buffers[2], "a.co.uk", 7) == 0);
        result.release(&result);
        schema.release(&schema);

        urls = two_urls();
        assert(urlslice_plan_matches(plan, &strings, &urls, &schema, &result, NULL) == URLSLICE_OK);
        assert(result.length == 2 && (*(const uint8_t *)result.buffers[1] & 3) == 1);
        result.release(&result);
        schema.release(&schema);
    }
    return NULL;
}

static void plans(void) {
    const char *json = "{\"fields\": [\"domain\"], \"where\": [\"scheme=http\"]}";
    urlslice_plan *plan, *other;
    urlslice_error error;
    assert(urlslice_plan_new(json, strlen(json), &plan, NULL) == URLSLICE_OK);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(pthread_create(&threads[i], NULL, apply_often, plan) == 0);
    for (int i = 0; i < 4; i++) assert(pthread_join(threads[i], NULL) == 0);

    struct ArrowSchema schema, unknown = {.format = "no such type", .release = release_schema};
    struct ArrowArray result, urls[] = {two_urls(), two_urls(), two_urls(), two_urls(), two_urls()};
    assert(urlslice_plan_apply(NULL, &strings, &urls[0], &schema, &result, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, NULL, &urls[1], &schema, &result, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, &strings, &urls[2], NULL, &result, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, &strings, &urls[3], &schema, NULL, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, &unknown, &urls[4], &schema, &result, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, &strings, NULL, &schema, &result, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_apply(plan, &strings, &urls[0], &schema, &result, &error) == URLSLICE_INVALID);
    assert(strstr(error.message, "released"));

    other = plan;
    assert(urlslice_plan_new(json, 5, &other, &error) == URLSLICE_INVALID && !other);
    assert(urlslice_plan_new(NULL, 0, &other, NULL) == URLSLICE_INVALID);
    assert(urlslice_plan_new(json, strlen(json), NULL, NULL) == URLSLICE_INVALID);
    char long_name[3000] = "{\"";
    memset(long_name + 2, 'x', 2000);
    strcat(long_name, "\": 1}");
    assert(urlslice_plan_new(long_name, strlen(long_name), &other, &error) == URLSLICE_INVALID);
    assert(strlen(error.message) == sizeof error.message - 1);
    urlslice_plan_free(NULL);
    urlslice_plan_free(plan);
}

int main(void) {
    assert(strchr(urlslice_version(), '.'));
    one_url();
    lines();
    separate_strings();
    plans();
}
