// Prints the host of each URL among its arguments.

#include <stdio.h>
#include <string.h>

#include <urlslice.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        urlslice_parts url;
        urlslice_error error;
        if (urlslice_split(argv[i], strlen(argv[i]), URLSLICE_READING_WEB, &url, &error) != URLSLICE_OK) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        printf("%.*s\n", (int)url.host.length, url.host.data ? url.host.data : "");
    }
}
