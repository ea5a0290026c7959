/* CMakeLists.txt defines the two ways from the command's own folder to the libraries:
 * LINKED_PATTERNS in a build tree, and INSTALLED_PATTERNS. */
#include "cli/libraries.h"

#include "cli/cli.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool resolve(const char *base, const char *way, file_path resolved) {
    file_path joined;
    return snprintf(joined, sizeof joined, "%s/%s", base, way) < PATH_MAX &&
           realpath(joined, resolved);
}

void find_library_folder(file_path folder) {
    file_path home;
    ssize_t size = readlink("/proc/self/exe", home, sizeof home - 1);
    home[size > 0 ? size : 0] = '\0';
    char *slash = strrchr(home, '/');
    if (slash)
        *slash = '\0';
    if (!slash ||
        !(resolve(home, LINKED_PATTERNS, folder) || resolve(home, INSTALLED_PATTERNS, folder)))
        *folder = '\0';
}

static int is_library(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return *entry->d_name != '.' && extension && strcmp(extension, LIBRARY_EXTENSION) == 0;
}

void report_unknown_library(const char *folder, const char *name) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_library, alphasort);
    char names[900] = "";
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", i ? ", " : "",
                 (int)(strlen(file) - strlen(LIBRARY_EXTENSION)), file);
        free(entries[i]);
    }
    free(entries);
    if (count > 0)
        complain(name, "no such file or rule library; the libraries are %s", names);
    else
        complain(
            name,
            "no such file, and no rule libraries are installed in %s from the command's folder",
            INSTALLED_PATTERNS);
}
