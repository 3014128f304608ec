#include "verify/verify.h"

#include "support/message.h"
#include "verify/race_check.h"
#include "verify/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__thread int gpcc_verifying;

enum {
    /* A generous count of the operations that add one term to a sum. */
    WORK_PER_TERM = 16,
    /* With fewer terms than this for each element, no inner loop is shared out among threads. */
    FEWEST_SHARED_TERMS = 4
};

/* A reduction's result, or a last value. */
typedef struct {
    const char *name;
    const void *address;
    void *parallel;
    Comparison comparison;
} Expected;

typedef struct Verification {
    const struct gpcc_site *site;
    Versions versions;
    RaceCheck *race_check;
    const char *result; /* the call's, after the parallel run; it lasts while values are being expected */
    struct {
        Expected *items;
        size_t count, capacity;
    } values;
    double work, iterations;
    double largest_input; /* among the reals that the loop reads */
    bool scans;
    int nesting;
} Verification;

static double largest_in(const Box *box, size_t size)
{
    double largest = 0;
    for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++) {
        for (size_t at = 0; at + size <= box->size; at += size) {
            double magnitude = gpcc_magnitude((const char *)gpcc_box_piece(box, piece) + at, size);
            largest = magnitude > largest ? magnitude : largest;
        }
    }
    return largest;
}

static double largest_input(const Job *job)
{
    const Footprint *footprint = job->footprint;
    double largest = 0;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        Use use = footprint->uses.items[i];
        const struct gpcc_array *array = &job->call->data.arrays[use.array];
        if (array->element_kind != GPCC_REAL || (use.flags & (GPCC_READ | GPCC_AFTER_WRITE)) != GPCC_READ)
            continue;
        gpcc_refine_use(&use);
        /* Beyond the array's own object lie values of any type. */
        if (is_vague(&use) && (use.kind != EXTENT_OBJECT || !gpcc_is_readable(gpcc_box_hull(&use.box))))
            continue;
        double magnitude = largest_in(&use.box, (size_t)array->element_size);
        largest = magnitude > largest ? magnitude : largest;
    }
    return largest;
}

static void destroy(ThreadContext *thread)
{
    Verification *verification = thread->verification;
    gpcc_free_versions(&verification->versions);
    gpcc_free_race_check(verification->race_check);
    for (size_t i = 0; i < verification->values.count; i++)
        free(verification->values.items[i].parallel);
    free(verification->values.items);
    free(verification);
    thread->verification = NULL;
    gpcc_verifying = 0;
}

#define CURE NOTE "if the loop has a clause, that is not true of it; remove it"

bool gpcc_begin_verification(Job *job)
{
    const struct gpcc_call *call = job->call;
    Verification *verification = job->thread->verification = gpcc_allocate(sizeof *verification);
    *verification = (Verification){.site = call->site,
                                   .result = call->result.record,
                                   .work = call->work,
                                   .scans = job->flags & GPCC_SCANS,
                                   .iterations = (double)call->iterations};
    const char *rough = gpcc_list_outputs(&verification->versions, job);
    if (rough) {
        if (!atomic_exchange(&job->loop->has_warned, true))
            gpcc_warn(call->site,
                      "GP_VERIFY skips this loop, because the extent of '%s' is not known" NOTE
                      "give it in a clause, as in 'inout(%s[start:count])'",
                      rough, rough);
        destroy(job->thread);
        return false;
    }
    verification->largest_input = largest_input(job);
    verification->race_check = gpcc_check_races(job, &verification->versions);
    if (verification->race_check->has_run_forwards && !verification->race_check->has_run_backwards)
        gpcc_fatal(call->site,
                   "GP_VERIFY: this loop ends the program if it runs backwards, but not in order" CURE);
    return true;
}

bool gpcc_stand_in_for_tasks(Job *job, int threads)
{
    const Verification *verification = job->thread->verification;
    if (!verification || !verification->race_check->has_run_forwards)
        return false;
    if (threads > 1 ||
        (job->call->result.is_doubtful && job->call->result.is_doubtful(verification->race_check->result)))
        return false;
    gpcc_restore_outputs(&verification->versions, VERSION_FORWARD);
    if (job->call->result.size > 0)
        memcpy(job->call->result.record, verification->race_check->result, (size_t)job->call->result.size);
    return true;
}

void gpcc_keep_parallel_results(Job *job, bool has_run)
{
    Verification *verification = job->thread->verification;
    if (has_run) {
        gpcc_save_outputs(&verification->versions, VERSION_PARALLEL);
        gpcc_restore_outputs(&verification->versions, VERSION_BEFORE);
        gpcc_verifying = 1;
    } else {
        destroy(job->thread);
    }
}

void gpcc_note_nested_loop(const struct gpcc_site *site)
{
    Verification *verification = gpcc_thread()->verification;
    verification->nesting += site == verification->site;
}

static _Noreturn void report(const Verification *verification, const char *name, const Comparison *comparison,
                             const void *sequential, const void *other, Version version)
{
    char expected[128], found[128];
    gpcc_spell_value(comparison, sequential, expected, sizeof expected);
    gpcc_spell_value(comparison, other, found, sizeof found);
    bool may_be_rounding = comparison->kind == GPCC_REAL && version == VERSION_PARALLEL;
    gpcc_fatal(verification->site,
               "GP_VERIFY: %s is %s after the original loop, but %s after running it %s" CURE "%s", name,
               expected, found, version == VERSION_BACKWARD ? "backwards" : "in parallel",
               may_be_rounding ? NOTE "if this is only rounding, set GP_VERIFY_TOLERANCE" : "");
}

static void name_element(const struct gpcc_array *array, uintptr_t address, char *name, size_t size)
{
    if (array->base && array->element_size > 0)
        snprintf(name, size, "%s%s[%ld]", array->record_size > array->element_size ? "a member of " : "",
                 array->name,
                 (long)(address - (uintptr_t)array->base) /
                     (array->record_size > 0 ? array->record_size : array->element_size));
    else
        snprintf(name, size, "the element of '%s' at %p", array->name, (void *)address);
}

/* Whether its elements are sums, which the iterations add to in any order. */
static bool is_summed(const Output *output)
{
    return output->array.flags & GPCC_SUMMED;
}

static Comparison comparison_for(const Verification *verification, const Output *output, Version version)
{
    const Box *box = &output->box;
    Comparison comparison = {.kind = output->array.element_kind, .size = (size_t)output->array.element_size};
    if (comparison.size == 0 || box->size % comparison.size != 0) {
        comparison.kind = GPCC_BYTES;
        comparison.size = box->size % 8 == 0 ? 8 : box->size % 4 == 0 ? 4 : 1;
    }
    const char *values = gpcc_saved(&verification->versions, version, output);
    const char *old = gpcc_saved(&verification->versions, VERSION_BEFORE, output);
    size_t bytes = gpcc_box_bytes(box), changed = 0;
    double largest = 0;
    for (size_t at = 0; at < bytes; at += comparison.size) {
        if (memcmp(values + at, old + at, comparison.size) == 0)
            continue;
        double magnitude = comparison.kind == GPCC_REAL ? gpcc_magnitude(values + at, comparison.size) : 0;
        largest = magnitude > largest ? magnitude : largest;
        changed++;
    }
    size_t elements = is_summed(output) && changed > 0 ? changed : bytes / comparison.size;
    comparison.terms = verification->work / (double)elements / WORK_PER_TERM;
    comparison.scale = largest / 100;
    /* A regrouped sum may have cancelled, and its terms are taken to be no larger than the inputs. */
    bool is_regrouped =
        is_summed(output) || (version == VERSION_PARALLEL && comparison.terms >= FEWEST_SHARED_TERMS);
    if (is_regrouped)
        gpcc_widen_scale(&comparison, verification->largest_input * (comparison.terms + 1));
    /* A running sum keeps the rounding errors of all its values so far. */
    if (verification->scans) {
        comparison.terms += verification->iterations;
        gpcc_widen_scale(&comparison, largest);
    }
    return comparison;
}

/* 'at' counts bytes in the packed output. */
static bool element_agrees(const Verification *verification, const Output *output, Version version,
                           const Comparison *comparison, const char *sequential, size_t at)
{
    const Versions *versions = &verification->versions;
    const char *other = gpcc_saved(versions, version, output) + at;
    const char *forward = gpcc_saved(versions, VERSION_FORWARD, output) + at;
    if (output->is_rough &&
        memcmp(other, gpcc_saved(versions, VERSION_BEFORE, output) + at, comparison->size) == 0)
        return true;
    if (version != VERSION_PARALLEL && !is_summed(output) && memcmp(forward, other, comparison->size) != 0)
        return memcmp(sequential, other, comparison->size) == 0;
    return gpcc_values_agree(comparison, sequential, other);
}

static void compare(const Verification *verification, const Output *output, Version version)
{
    const Box *box = &output->box;
    const char *other = gpcc_saved(&verification->versions, version, output);
    Comparison comparison = {0};
    for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++) {
        const char *sequential = (const char *)gpcc_box_piece(box, piece);
        size_t start = piece * box->size;
        if (memcmp(sequential, other + start, box->size) == 0)
            continue;
        if (comparison.size == 0)
            comparison = comparison_for(verification, output, version);
        for (size_t at = 0; at < box->size; at += comparison.size) {
            if (element_agrees(verification, output, version, &comparison, sequential + at, start + at))
                continue;
            char name[200];
            name_element(&output->array, (uintptr_t)(sequential + at), name, sizeof name);
            report(verification, name, &comparison, sequential + at, other + start + at, version);
        }
    }
}

static Verification *verification_of(const struct gpcc_site *site)
{
    Verification *verification = gpcc_verifying ? gpcc_thread()->verification : NULL;
    return verification && verification->site == site ? verification : NULL;
}

/* The sum of the magnitudes of a sum's terms, or 0. Its member of the result record is known by its value:
   it is what the loop added to the variable. */
static double mass_of(const Verification *verification, const void *before, const void *after, size_t size)
{
    const RaceCheck *race_check = verification->race_check;
    double largest = 0;
    for (size_t at = 0; at + size <= race_check->result_size; at += size) {
        const Mass *mass = &race_check->masses[at / sizeof(float)];
        double own = size == sizeof(float) ? mass->as_float : mass->as_double;
        if (own > largest && gpcc_is_sum(after, before, verification->result + at, size))
            largest = own;
    }
    return largest;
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
    Comparison comparison = {kind, (size_t)size, .terms = verification->work, .scale = 1};
    if (gpcc_is_real(&comparison)) {
        /* A sum may have cancelled to nearly nothing: across the iterations, or inside each. */
        gpcc_widen_scale(&comparison, mass_of(verification, address, value, (size_t)size));
        gpcc_widen_scale(&comparison, verification->largest_input * verification->work /
                                          verification->iterations / WORK_PER_TERM);
    }
    APPEND(&verification->values, (Expected){name, address, copy, comparison});
}

void gpcc_verify(struct gpcc_site *site)
{
    Verification *verification = verification_of(site);
    if (!verification || verification->nesting-- > 0)
        return;
    for (size_t i = 0; i < verification->versions.outputs.count; i++) {
        const Output *output = &verification->versions.outputs.items[i];
        gpcc_equalize_padding(&verification->versions, output);
        if (verification->race_check->has_run_backwards)
            compare(verification, output, VERSION_BACKWARD);
        compare(verification, output, VERSION_PARALLEL);
    }
    for (size_t i = 0; i < verification->values.count; i++) {
        const Expected *value = &verification->values.items[i];
        if (value->name && !gpcc_values_agree(&value->comparison, value->address, value->parallel))
            report(verification, value->name, &value->comparison, value->address, value->parallel,
                   VERSION_PARALLEL);
    }
    destroy(gpcc_thread());
}
