#include "reports/verify.h"

#include "launch/host_run.h"
#include "reports/values.h"
#include "support/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

__thread int gpcc_verifying;

enum {
    /* A task with copies of arrays runs backwards in this many pieces, since each needs its own. */
    PIECES_WITH_COPIES = 256
};

typedef enum {
    VERSION_BEFORE,
    VERSION_BACKWARD,
    VERSION_PARALLEL,
    VERSIONS
} Version;

/* Memory that the loop may write. */
typedef struct {
    Box box;
    const struct gpcc_array *array;
    size_t offset; /* of its pieces, packed, in each version */
    bool is_rough; /* it may hold other variables, which the original loop changes too */
} Output;

/* A reduction's result, or a last value. */
typedef struct {
    const char *name;
    const void *address;
    void *parallel;
    Comparison comparison;
} Expected;

typedef struct Verification {
    const struct gpcc_site *site;
    struct gpcc_array *arrays;
    struct {
        Output *items;
        size_t count, capacity;
    } outputs;
    char *versions; /* outside the heap, so that no rough output holds them */
    size_t version_size;
    bool has_backward_run;
    struct {
        Expected *items;
        size_t count, capacity;
    } values;
    double work;
    int nesting;
} Verification;

static char *saved(const Verification *verification, Version version, const Output *output)
{
    return verification->versions + version * verification->version_size + output->offset;
}

static void add_box(Verification *verification, Box box, long array, bool is_rough)
{
    APPEND(&verification->outputs,
           (Output){box, &verification->arrays[array], verification->version_size, is_rough});
    verification->version_size += gpcc_box_bytes(&box);
}

/* Leaves out the call's own records, which the runs change. */
static void add_vague_range(Verification *verification, const struct gpcc_call *call, Range range, long array,
                            bool is_rough)
{
    Ranges parts = {0};
    gpcc_readable_parts(range, &parts);
    gpcc_ranges_remove(&parts, range_at(call, sizeof *call));
    gpcc_ranges_remove(&parts, range_at(call->arrays, (size_t)call->array_count * sizeof *call->arrays));
    gpcc_ranges_remove(&parts, range_at(call->result, (size_t)call->result_size));
    for (size_t i = 0; i < parts.count; i++)
        add_box(verification, box_of_range(parts.items[i]), array, is_rough);
    gpcc_ranges_free(&parts);
}

/* Returns the name of an array whose extent is too rough, or null. */
static const char *list_outputs(Verification *verification, const Job *job)
{
    Footprint *footprint = &job->session->footprint;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        Use *use = &footprint->uses.items[i];
        if (!(use->flags & GPCC_WRITE) || (use->flags & GPCC_ON_HOST))
            continue;
        gpcc_refine_use(use);
        Range hull = gpcc_box_hull(&use->box);
        if (use->kind == EXTENT_MAPPING)
            return job->call->arrays[use->array].name;
        if (!is_vague(use) || (use->kind != EXTENT_STACK && gpcc_is_readable(hull)))
            add_box(verification, use->box, use->array, false);
        else
            add_vague_range(verification, job->call, hull, use->array, use->kind == EXTENT_STACK);
    }
    gpcc_measure_hulls(footprint);
    for (long array = 0; footprint->reach && array < job->call->array_count; array++) {
        const Ranges *written = &footprint->reach->arrays[array].written;
        if (gpcc_ranges_share(written, &footprint->reach->rough))
            return job->call->arrays[array].name;
        for (size_t i = 0; i < written->count; i++)
            add_vague_range(verification, job->call, written->items[i], array, false);
    }
    return NULL;
}

static void save(Verification *verification, Version version)
{
    for (size_t i = 0; i < verification->outputs.count; i++) {
        const Output *output = &verification->outputs.items[i];
        const Box *box = &output->box;
        for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++)
            memcpy(saved(verification, version, output) + piece * box->size,
                   (void *)gpcc_box_piece(box, piece), box->size);
    }
}

/* Stores only to bytes that have changed: the others may be read-only. */
static void restore(const Verification *verification)
{
    for (size_t i = 0; i < verification->outputs.count; i++) {
        const Output *output = &verification->outputs.items[i];
        const char *old = saved(verification, VERSION_BEFORE, output);
        for (size_t piece = 0, pieces = gpcc_box_pieces(&output->box); piece < pieces; piece++) {
            volatile char *bytes = (char *)gpcc_box_piece(&output->box, piece);
            for (size_t k = 0; k < output->box.size; k++, old++) {
                if (bytes[k] != *old)
                    bytes[k] = *old;
            }
        }
    }
}

static void run_task_backwards(const Job *job, const struct gpcc_task *task, int threads, void *result)
{
    bool has_copies = task->flags & GPCC_USES_COPIES;
    long count = task->flags & GPCC_FINISHES ? 1 : task->count;
    long pieces = has_copies && threads < count ? threads : count;
    for (long piece = pieces; piece-- > 0;) {
        if (job->call->result_size > 0)
            memcpy(result, job->identity, (size_t)job->call->result_size);
        long begin = (long)((__int128)count * piece / pieces),
             end = (long)((__int128)count * (piece + 1) / pieces);
        task->run(task->parameters, begin, end, has_copies ? piece : 0, result);
    }
}

/* Without calling malloc between saving and restoring, since a vague output may hold its records. */
static void run_backwards(Verification *verification, Job *job)
{
    HostSetup setup = {0};
    void *result = gpcc_allocate((size_t)job->call->result_size);
    /* Tasks print and stop at once, which cannot be taken back. */
    verification->has_backward_run = !(job->flags & (GPCC_PRINTS | GPCC_STOPS)) &&
                                     job->call->task_count > 0 &&
                                     gpcc_set_up_tasks(job, PIECES_WITH_COPIES, &setup);
    save(verification, VERSION_BEFORE);
    if (verification->has_backward_run) {
        for (long i = 0; i < job->call->task_count; i++)
            run_task_backwards(job, &job->call->tasks[i], setup.threads, result);
        save(verification, VERSION_BACKWARD);
        restore(verification);
    }
    free(setup.copies);
    free(result);
}

static void destroy(Session *session)
{
    Verification *verification = session->verification;
    if (verification->versions)
        munmap(verification->versions, VERSIONS * verification->version_size + 1);
    free(verification->outputs.items);
    free(verification->arrays);
    for (size_t i = 0; i < verification->values.count; i++)
        free(verification->values.items[i].parallel);
    free(verification->values.items);
    free(verification);
    session->verification = NULL;
    gpcc_verifying = 0;
}

bool gpcc_begin_verification(Job *job)
{
    const struct gpcc_call *call = job->call;
    size_t array_bytes = (size_t)call->array_count * sizeof *call->arrays;
    Verification *verification = job->session->verification = gpcc_allocate(sizeof *verification);
    *verification =
        (Verification){.site = call->site, .arrays = gpcc_allocate(array_bytes), .work = call->work};
    for (long i = 0; i < call->array_count; i++)
        verification->arrays[i] = call->arrays[i];
    const char *rough = list_outputs(verification, job);
    if (rough) {
        if (!atomic_exchange(&job->loop->has_warned, true))
            gpcc_warn(call->site,
                      "GP_VERIFY skips this loop, because the extent of '%s' is not known" NOTE
                      "give it in a clause, as in 'inout(%s[start:count])'",
                      rough, rough);
        destroy(job->session);
        return false;
    }
    verification->versions = mmap(NULL, VERSIONS * verification->version_size + 1, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (verification->versions == MAP_FAILED)
        gpcc_fatal(call->site, "GP_VERIFY needs %zu bytes of host memory for this loop; try a smaller input",
                   VERSIONS * verification->version_size);
    run_backwards(verification, job);
    return true;
}

void gpcc_keep_parallel_results(Job *job, bool has_run)
{
    Verification *verification = job->session->verification;
    if (has_run) {
        save(verification, VERSION_PARALLEL);
        restore(verification);
        gpcc_verifying = 1;
    } else {
        destroy(job->session);
    }
}

void gpcc_note_nested_loop(Session *session, const struct gpcc_site *site)
{
    session->verification->nesting += site == session->verification->site;
}

static _Noreturn void report(const Verification *verification, const char *name, const Comparison *comparison,
                             const void *sequential, const void *other, Version version)
{
    char expected[128], found[128];
    gpcc_spell_value(comparison, sequential, expected, sizeof expected);
    gpcc_spell_value(comparison, other, found, sizeof found);
    gpcc_fatal(verification->site,
               "GP_VERIFY: %s is %s after the original loop, but %s after running it %s" NOTE
               "its iterations depend on each other; remove the pragma, or the dependence%s",
               name, expected, found, version == VERSION_BACKWARD ? "backwards" : "in parallel",
               comparison->kind == GPCC_REAL ? NOTE "if this is only rounding, set GP_VERIFY_TOLERANCE" : "");
}

static void name_element(const struct gpcc_array *array, uintptr_t address, char *name, size_t size)
{
    if (array->base && array->element_size > 0)
        snprintf(name, size, "%s[%ld]", array->name,
                 (long)(address - (uintptr_t)array->base) / array->element_size);
    else
        snprintf(name, size, "the element of '%s' at %p", array->name, (void *)address);
}

static Comparison comparison_for(const Verification *verification, const Output *output)
{
    const Box *box = &output->box;
    const struct gpcc_array *array = output->array;
    Comparison comparison = {.kind = array->element_kind, .size = (size_t)array->element_size};
    if (comparison.size == 0 || box->size % comparison.size != 0) {
        comparison.kind = GPCC_BYTES;
        comparison.size = box->size % 8 == 0 ? 8 : box->size % 4 == 0 ? 4 : 1;
    }
    /* Errors in a sum mostly cancel. */
    size_t elements = gpcc_box_bytes(box) / comparison.size;
    comparison.terms = verification->work / (double)elements / 16;
    const char *values = saved(verification, VERSION_PARALLEL, output);
    const char *old = saved(verification, VERSION_BEFORE, output);
    for (size_t at = 0; at < elements * comparison.size; at += comparison.size) {
        double magnitude = gpcc_magnitude(&comparison, values + at);
        if (magnitude > comparison.scale && memcmp(values + at, old + at, comparison.size) != 0)
            comparison.scale = magnitude;
    }
    comparison.scale /= 100;
    return comparison;
}

static void compare(const Verification *verification, const Output *output, Version version)
{
    const Box *box = &output->box;
    const char *other = saved(verification, version, output),
               *old = saved(verification, VERSION_BEFORE, output);
    Comparison comparison = {0};
    for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++) {
        const char *sequential = (const char *)gpcc_box_piece(box, piece);
        size_t start = piece * box->size;
        if (memcmp(sequential, other + start, box->size) == 0)
            continue;
        if (comparison.size == 0)
            comparison = comparison_for(verification, output);
        for (size_t at = 0; at < box->size; at += comparison.size) {
            if (output->is_rough && memcmp(other + start + at, old + start + at, comparison.size) == 0)
                continue;
            if (gpcc_values_agree(&comparison, sequential + at, other + start + at))
                continue;
            char name[200];
            name_element(output->array, (uintptr_t)(sequential + at), name, sizeof name);
            report(verification, name, &comparison, sequential + at, other + start + at, version);
        }
    }
}

static Verification *verification_of(const struct gpcc_site *site)
{
    Verification *verification = gpcc_verifying ? gpcc_session()->verification : NULL;
    return verification && verification->site == site ? verification : NULL;
}

void gpcc_expect_value(const struct gpcc_site *site, const char *name, const void *address, const void *value,
                       long kind, long size)
{
    Verification *verification = verification_of(site);
    if (!verification || verification->nesting > 0)
        return;
    /* A value that is stored twice ends as the second. */
    for (size_t i = 0; i < verification->values.count; i++)
        if (verification->values.items[i].address == address)
            verification->values.items[i].name = NULL;
    void *copy = memcpy(gpcc_allocate((size_t)size), value, (size_t)size);
    /* A sum may have cancelled to nearly nothing, and the size of its terms is not known. */
    const Comparison comparison = {kind, (size_t)size, .terms = verification->work, .scale = 1};
    APPEND(&verification->values, (Expected){name, address, copy, comparison});
}

void gpcc_verify(struct gpcc_site *site)
{
    Verification *verification = verification_of(site);
    if (!verification || verification->nesting-- > 0)
        return;
    for (size_t i = 0; i < verification->outputs.count; i++) {
        if (verification->has_backward_run)
            compare(verification, &verification->outputs.items[i], VERSION_BACKWARD);
        compare(verification, &verification->outputs.items[i], VERSION_PARALLEL);
    }
    for (size_t i = 0; i < verification->values.count; i++) {
        const Expected *value = &verification->values.items[i];
        if (value->name && !gpcc_values_agree(&value->comparison, value->address, value->parallel))
            report(verification, value->name, &value->comparison, value->address, value->parallel,
                   VERSION_PARALLEL);
    }
    destroy(gpcc_session());
}
