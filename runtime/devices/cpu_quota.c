#include "cpu_quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc's 'c' keeps a thread from being cancelled here. */
#define READ_MODE "rce"

/* The number that is the file's first word, or with 'is_second' its second. 0 if there is none. */
static long read_number(const char *folder, const char *group, const char *name, bool is_second)
{
    char text[PATH_MAX];
    if (snprintf(text, sizeof text, "%s%s/%s", folder, group, name) >= (int)sizeof text)
        return 0;
    FILE *file = fopen(text, READ_MODE);
    if (!file)
        return 0;
    const char *word = fgets(text, sizeof text, file);
    fclose(file);
    if (word && is_second)
        word = strchr(word, ' ');
    return word ? strtol(word, NULL, 10) : 0;
}

static long quota_of_group(const char *folder, const char *group, bool is_version_2)
{
    long time = read_number(folder, group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (time <= 0)
        return INT_MAX;
    long period = read_number(folder, group, is_version_2 ? "cpu.max" : "cpu.cfs_period_us", is_version_2);
    return period > 0 ? (time - 1) / period + 1 : INT_MAX;
}

/* Every group above binds too. A container may have its own group mounted at the top, whatever the path. */
static long quota_along_path(const char *folder, char *group, bool is_version_2)
{
    long least = INT_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        long quota = quota_of_group(folder, group, is_version_2);
        least = quota < least ? quota : least;
    }
    return least;
}

/* A line is "number:controller,controller:path". That of version 2 names no controller. */
static long quota_of_line(char *line, const char *mount)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":"), *group = strsep(&line, "\n");
    if (!group)
        return INT_MAX;
    if (!*controllers)
        return quota_along_path(mount, group, true);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/cpu", mount);
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return quota_along_path(folder, group, false);
    return INT_MAX;
}

int gpcc_cpu_quota(const char *membership, const char *mount)
{
    long least = INT_MAX;
    FILE *file = fopen(membership, READ_MODE);
    if (!file)
        return INT_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        long quota = quota_of_line(line, mount);
        least = quota < least ? quota : least;
    }
    fclose(file);
    return (int)least;
}
