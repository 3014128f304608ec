#include "driver/suggest/suggest.h"

#include <string.h>

#include "driver/files.h"
#include "driver/suggest/choice.h"
#include "driver/words.h"

/* Starting a GPU takes about 0.3 s. */
static const double start_up_operations = 1e9;

static const char *relative_to(const char *folder, const char *path)
{
    return starts_with(path, folder) ? path + strlen(folder) : path;
}

static const char *advice_text(const Candidate *candidate, bool is_measured)
{
    const char *check = candidate->is_checked ? "; its independence is checked at run time" : "";
    switch (candidate->advice) {
    case ADVICE_PAYS:
        return is_measured ? format("mark: the GPU would pay, with %.0f threads%s", candidate->threads, check)
                           : format("mark: the GPU would pay if its arrays are large%s", check);
    case ADVICE_TOO_SMALL:
        return format("mark: it is parallel, but has too little work for the GPU to pay%s", check);
    case ADVICE_KEEPS_DATA:
        return format("mark: on the host it would force copies%s", check);
    case ADVICE_IS_MARKED:
        return "marked already";
    case ADVICE_MARK_INSIDE:
        return "leave: the loops inside it do better";
    case ADVICE_FORCES_COPIES:
        return format("leave, though it forces copies: %s", candidate->obstacle);
    default:
        return format("leave: %s", candidate->obstacle);
    }
}

static const char *loop_name(const Candidate *candidate, const char *folder)
{
    return format("%s:%d in %s", relative_to(folder, candidate->place.path), candidate->place.line,
                  candidate->function->name);
}

static void print_table(const Work *work, const List *candidates, const char *folder)
{
    int width = 0;
    FOR_EACH (const Candidate, candidate, *candidates)
        if ((int)strlen(loop_name(candidate, folder)) > width)
            width = (int)strlen(loop_name(candidate, folder));
    fputs(work->is_measured
              ? "Loops by their share of the work in the run:\n"
              : "Loops by their estimated share of the work. To measure it, build with --coverage and "
                "run the program.\n",
          stderr);
    FOR_EACH (const Candidate, candidate, *candidates)
        fprintf(stderr, "%6.1f%%  %-*s  %s\n", 100 * candidate->share, width, loop_name(candidate, folder),
                advice_text(candidate, work->is_measured));
}

static void print_summary(const Work *work, int marks, const char *folder)
{
    if (marks == 0) {
        fputs("There is no loop to mark, so the patch is empty.\n", stderr);
        return;
    }
    const bool is_here = is_word(folder, common_folder(current_folder(), &(List){0}));
    fprintf(stderr, "The patch marks %d loop%s. Apply it with 'patch -p1'%s.\n", marks, marks == 1 ? "" : "s",
            is_here ? "" : format(" in '%s'", folder));
    if (work->is_measured && work->operations < start_up_operations)
        fputs("This run was too short to repay starting a GPU. Longer ones will use it.\n", stderr);
}

const char *suggest(const List *files, const Coverage *coverage)
{
    const JoinedProgram program = join_files(files);
    const Work work = find_work(&program, coverage);
    const List candidates = choose_loops(&work);
    List places = {0};
    FOR_EACH (const Candidate, candidate, candidates)
        if (is_to_be_marked(candidate))
            list_append(&places, &candidate->place);

    const char *folder = common_folder(current_folder(), &places);
    print_table(&work, &candidates, folder);
    print_summary(&work, places.count, folder);
    const Text patch = write_patch(folder, &places);
    return text_string(&patch);
}
