/* The runtime is not linked with MPI, and knows neither its types nor its handles. So the code that asks MPI
   about a buffer is generated, at the end of the user's file, where <mpi.h> is in scope. */
#include "backend/host/mpi.h"

#include <string.h>

#include "analysis/mpi_calls.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/intern.h"

/* All this code uses the PMPI_ names, so that a profiler counts only the program's own calls. */
static const char span[] = "\n"
                           "static struct gpcc_message gpcc_mpi_span(MPI_Datatype type)\n"
                           "{\n"
                           "    struct gpcc_message span = {0};\n"
                           "    MPI_Aint lowest, size;\n"
                           "    PMPI_Type_get_true_extent(type, &lowest, &size);\n"
                           "    span.address = lowest;\n"
                           "    span.size = size;\n"
                           "    return span;\n"
                           "}\n";

/* MPI 4 makes it an error to ask about such a type in the old way. */
static const char with_large_counts[] =
    "\n"
    "static int gpcc_mpi_has_large_counts(MPI_Datatype type)\n"
    "{\n"
    "    MPI_Count counts[4];\n"
    "    int combiner;\n"
    "    PMPI_Type_get_envelope_c(type, counts, counts + 1, counts + 2, counts + 3, &combiner);\n"
    "    return counts[2] > 0;\n"
    "}\n";
static const char without_large_counts[] =
    "\nstatic int gpcc_mpi_has_large_counts(MPI_Datatype type) { return 0; }\n";

static const char opaque_datatypes[] =
    "\nstatic struct gpcc_message gpcc_mpi_item(MPI_Datatype type) { return gpcc_mpi_span(type); }\n";
static const char datatypes[] =
    "\n"
    "static int gpcc_mpi_is_named(MPI_Datatype type)\n"
    "{\n"
    "    int counts[3], combiner;\n"
    "    PMPI_Type_get_envelope(type, counts, counts + 1, counts + 2, &combiner);\n"
    "    return combiner == MPI_COMBINER_NAMED;\n"
    "}\n\n"
    "static void gpcc_mpi_subarray(struct gpcc_message *bytes, const int *numbers, long pitch)\n"
    "{\n"
    "    const int axes = numbers[0];\n"
    "    int k;\n"
    "    for (k = 0; k < axes; k++) {\n"
    "        const int axis = axes - k;\n"
    "        bytes->address += numbers[2 * axes + axis] * pitch;\n"
    "        gpcc_repeat(bytes, numbers[axes + axis], pitch);\n"
    "        pitch *= numbers[axis];\n"
    "    }\n"
    "}\n\n"
    "/* One item at address 0: rows for a vector or a subarray, else all that it spans. */\n"
    "static struct gpcc_message gpcc_mpi_item(MPI_Datatype type)\n"
    "{\n"
    "    const struct gpcc_message span = gpcc_mpi_span(type);\n"
    "    struct gpcc_message bytes;\n"
    "    int numbers[32], counts[3], combiner, size;\n"
    "    MPI_Aint distances[2], lowest, pitch;\n"
    "    MPI_Datatype old;\n"
    "    PMPI_Type_size(type, &size);\n"
    "    if (size == span.size || gpcc_mpi_has_large_counts(type))\n"
    "        return span;\n"
    "    PMPI_Type_get_envelope(type, counts, counts + 1, counts + 2, &combiner);\n"
    "    if (counts[0] > 32 || counts[1] > 2 || counts[2] != 1)\n"
    "        return span;\n"
    "    PMPI_Type_get_contents(type, counts[0], counts[1], 1, numbers, distances, &old);\n"
    "    PMPI_Type_get_extent(old, &lowest, &pitch);\n"
    "    bytes = gpcc_mpi_item(old);\n"
    "    if (combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR) {\n"
    "        gpcc_repeat(&bytes, numbers[1], pitch);\n"
    "        gpcc_repeat(&bytes, numbers[0], counts[1] ? distances[0] : numbers[2] * pitch);\n"
    "    } else if (combiner == MPI_COMBINER_CONTIGUOUS) {\n"
    "        gpcc_repeat(&bytes, numbers[0], pitch);\n"
    /* MPI_ORDER_C is a macro, and so is gone by now: it is 0 in Open MPI and 56 in MPICH. */
    "    } else if (combiner == MPI_COMBINER_SUBARRAY && numbers[counts[0] - 1] % 56 == 0) {\n"
    "        gpcc_mpi_subarray(&bytes, numbers, pitch);\n"
    "    } else if (combiner != MPI_COMBINER_RESIZED && combiner != MPI_COMBINER_DUP) {\n"
    "        bytes = span;\n"
    "    }\n"
    "    if (gpcc_mpi_has_large_counts(old) || !gpcc_mpi_is_named(old))\n"
    "        PMPI_Type_free(&old);\n"
    "    return bytes;\n"
    "}\n";

static const char helpers[] =
    "\n"
    "static struct gpcc_message gpcc_mpi_bytes(const void *buffer, long first, long count, MPI_Datatype "
    "type)\n"
    "{\n"
    "    struct gpcc_message bytes = {0};\n"
    "    MPI_Aint unused, pitch;\n"
    "    const int is_in_place = (long)buffer == 1 || (long)buffer == -1;\n"
    "    if (is_in_place || count <= 0)\n"
    "        return bytes;\n"
    "    PMPI_Type_get_extent(type, &unused, &pitch);\n"
    "    bytes = gpcc_mpi_item(type);\n"
    "    bytes.address += (long)buffer + first * pitch;\n"
    "    gpcc_repeat(&bytes, count, pitch);\n"
    "    return bytes;\n"
    "}\n\n"
    "static void gpcc_mpi_touch(struct gpcc_site *site, const void *buffer, long count, MPI_Datatype type,\n"
    "                           long flags)\n"
    "{\n"
    "    const struct gpcc_message bytes = gpcc_mpi_bytes(buffer, 0, gpcc_resident ? count : 0, type);\n"
    "    gpcc_touch_message(site, &bytes, flags);\n"
    "}\n\n"
    "static void gpcc_mpi_touch_parts(struct gpcc_site *site, const void *buffer, long ranks,\n"
    "                                 const int *counts, const int *starts, MPI_Datatype type, long flags)\n"
    "{\n"
    "    long rank;\n"
    "    if ((long)buffer == 1 || (long)buffer == -1)\n"
    "        return;\n"
    "    gpcc_touch_bytes(site, counts, ranks * sizeof *counts, GPCC_READ);\n"
    "    gpcc_touch_bytes(site, starts, ranks * sizeof *starts, GPCC_READ);\n"
    "    for (rank = 0; rank < ranks; rank++) {\n"
    "        const struct gpcc_message bytes = gpcc_mpi_bytes(buffer, starts[rank], counts[rank], type);\n"
    "        gpcc_touch_message(site, &bytes, flags);\n"
    "    }\n"
    "}\n\n"
    "static void gpcc_mpi_start_receive(MPI_Request *request, void *buffer, long count, MPI_Datatype type)\n"
    "{\n"
    "    const struct gpcc_message bytes = gpcc_mpi_bytes(buffer, 0, count, type);\n"
    "    gpcc_start_request(request, sizeof *request, &bytes);\n"
    "}\n\n"
    "/* Zero if nothing is left to report. */\n"
    "static long gpcc_mpi_ranks(struct gpcc_site *site, MPI_Comm comm)\n"
    "{\n"
    "    int ranks = 0, joins_two_groups = 0;\n"
    "    if (gpcc_resident)\n"
    "        PMPI_Comm_test_inter(comm, &joins_two_groups);\n"
    "    if (joins_two_groups)\n"
    "        gpcc_escape(site, 0, 0);\n"
    "    if (gpcc_resident)\n"
    "        PMPI_Comm_size(comm, &ranks);\n"
    "    return ranks;\n"
    "}\n\n"
    "static int gpcc_mpi_rank(MPI_Comm comm)\n"
    "{\n"
    "    int rank = -1;\n"
    "    PMPI_Comm_rank(comm, &rank);\n"
    "    return rank;\n"
    "}\n";

/* Of char *. */
static List parameter_names(const char *parameters)
{
    List names = {0};
    for (const char *start = parameters; *start;) {
        const char *end = start + strcspn(start, ",");
        const char *name = end;
        while (name[-1] != ' ' && name[-1] != '*')
            name--;
        list_append(&names, copy_string(name, (size_t)(end - name)));
        start = *end ? end + 1 : end;
    }
    return names;
}

/* A predefined handle is a number, as in MPICH, or the address of a global, as in Open MPI. */
static bool is_predefined(const Expr *handle)
{
    handle = without_conversions(handle);
    return handle->kind == EXPR_INTEGER || handle->kind == EXPR_ADDRESS;
}

/* Remarks on the handles that make more move than the message. Returns whether user code may run. */
static bool examine_handles(const Expr *call, const List *names)
{
    bool may_call_back = false;
    FOR_EACH (const char, name, *names) {
        const Expr *handle = call->operands[name_index];
        if (is_predefined(handle))
            continue;
        if (strcmp(name, "op") == 0) {
            may_call_back = true;
            remark(handle->location, "data on the device is copied back here, since this operation may be a "
                                     "function of the program's; name a predefined one, such as MPI_SUM");
        } else if (strstr(name, "type")) {
            remark(
                handle->location,
                "if this is a derived datatype other than a vector or a subarray, all from its first byte to "
                "its last moves between device and host; to move less, pack the message in a marked loop");
        }
    }
    return may_call_back;
}

static void write_lines(Text *body, const char *lines)
{
    for (const char *end = strchr(lines, '\n'); end; lines = end + 1, end = strchr(lines, '\n'))
        text_line(body, "%.*s", (int)(end - lines), lines);
}

static void write_helpers(Glue *glue)
{
    const char *text = glue->unit->text;
    text_print(&glue->output, "%s%s", span,
               strstr(text, "PMPI_Type_get_envelope_c") ? with_large_counts : without_large_counts);
    /* Where the names of the combiners are macros, they are gone by now. */
    text_print(&glue->output, "%s%s", strstr(text, "MPI_COMBINER_SUBARRAY") ? datatypes : opaque_datatypes,
               helpers);
}

void redirect_mpi_call(Glue *glue, const Function *caller, const Expr *call)
{
    const char *name = call->function->name;
    const MpiCall *effects = find_mpi_call(call->function);
    const List names = parameter_names(effects->parameters);
    if (names.count != call->operand_count)
        internal_error(call->location, "'%s' is not declared as MPI declares it", name);
    if (!map_get(&glue->is_declared, intern("gpcc_mpi_bytes")))
        write_helpers(glue);
    map_put(&glue->is_declared, intern("gpcc_mpi_bytes"), helpers);

    Text body = {.indent = 1};
    text_line(&body, "struct gpcc_site *const site = &%s;",
              define_site(glue, call->location, caller->name, false));
    text_line(&body, "int error;");
    text_line(&body, "gpcc_share(site);");
    /* A request that starts after an escape is not noted, so the wait for it escapes too. */
    write_lines(&body, examine_handles(call, &names) ? "gpcc_escape(site, 0, 0);\n" : effects->before);
    text_line(&body, "error = %s(%s);", name, join(&names, ", "));
    write_lines(&body, effects->after);
    text_line(&body, "return error;");

    /* MPI's types are not declared yet where the preamble stands, so it can only hold an untyped pointer. */
    const char *pointer = format("gpcc_%s_%d", name, glue->site_count);
    text_line(&glue->preamble, "static void (*const %s)(void);", pointer);
    text_line(&glue->output, "\nstatic int %s_call(%s)\n{\n%s}", pointer, effects->parameters,
              text_string(&body));
    text_line(&glue->output, "static void (*const %s)(void) = (void (*)(void))%s_call;", pointer, pointer);
    const char *text = glue->unit->text + call->span.begin;
    const int begin = call->span.begin + (int)(strstr(text, name) - text);
    replace_span(&glue->splice, (Span){begin, begin + (int)strlen(name)},
                 format("(*(__typeof__(%s) *)%s)", name, pointer));
}
