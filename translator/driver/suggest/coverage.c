#include "driver/suggest/coverage.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/files.h"
#include "support/arena.h"
#include "support/intern.h"

static const char *string_member(const json_t *object, const char *name)
{
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

static double number_member(const json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

static const char *line_key(const char *source, int line)
{
    return intern(format("%s:%d", source, line));
}

static const char *function_key(const char *source, const char *name)
{
    return intern(format("%s:%s", source, name));
}

static void add_count(Coverage *coverage, const char *key, double count)
{
    if (!map_get(&coverage->counts, key))
        map_put(&coverage->counts, key, NEW(double));
    *(double *)map_get(&coverage->counts, key) += count;
}

void add_coverage(Coverage *coverage, const char *report_path, const char *path)
{
    json_error_t problem;
    json_t *report = json_load_file(report_path, 0, &problem);
    if (!report)
        fail("cannot read what gcov says of '%s': %s", path, problem.text);
    const char *folder = string_member(report, "current_working_directory");
    size_t i = 0, k = 0;
    const json_t *file = NULL, *item = NULL;
    json_array_foreach(json_object_get(report, "files"), i, file)
    {
        const char *source = intern(path_from(folder, string_member(file, "file")));
        map_put(&coverage->written, source, path);
        json_array_foreach(json_object_get(file, "lines"), k, item)
            add_count(coverage, line_key(source, (int)number_member(item, "line_number")),
                      number_member(item, "count"));
        json_array_foreach(json_object_get(file, "functions"), k, item)
            add_count(coverage, function_key(source, string_member(item, "name")),
                      number_member(item, "execution_count"));
    }
    json_decref(report);
}

bool covers(const Coverage *coverage, const char *source)
{
    return map_get(&coverage->written, source) != NULL;
}

static bool is_later(struct timespec time, struct timespec other)
{
    return time.tv_sec != other.tv_sec ? time.tv_sec > other.tv_sec : time.tv_nsec > other.tv_nsec;
}

void check_age(const Coverage *coverage, const char *source)
{
    const char *counts = map_get(&coverage->written, source);
    if (!counts)
        return;
    const char *graph = format("%.*s.gcno", (int)(strlen(counts) - strlen(".gcda")), counts);
    struct stat edited, compiled;
    if (stat(source, &edited) == 0 && stat(graph, &compiled) == 0 &&
        is_later(edited.st_mtim, compiled.st_mtim))
        fail("'%s' has changed since its lines were counted; build and run the program again, or delete '%s'",
             source, counts);
}

double line_count(const Coverage *coverage, const char *source, int line)
{
    const double *count = map_get(&coverage->counts, line_key(source, line));
    return count ? *count : -1;
}

double call_count(const Coverage *coverage, const char *source, const char *function)
{
    const double *count = map_get(&coverage->counts, function_key(source, function));
    return count ? *count : 0;
}
