/* The effects on memory of library functions that only the host can call. */
#include <fnmatch.h>
#include <string.h>

#include "analysis/residency/mpi_calls.h"
#include "analysis/trace/tracer.h"
#include "ir/walk.h"

/* 'read' and 'write' are left out: threads use them to wait for each other.
   One letter for each argument; the last stands for all that follow.
     -  nothing that a program's arrays could be          s  reads a string
     p  reads it if it is a string, as printf does        u  may write anything in its object
     i  reads, and o may write, the one thing that it points to
     r  reads, and w may write, as many bytes as the product of the arguments marked n */
typedef struct {
    const char *names; /* patterns, each followed by a space */
    const char *arguments;
    bool reads_clock;
} Effects;

static const Effects table[] = {
    {"malloc aligned_alloc rand srand random srandom [dlm]rand48 srand48 putchar putc fputc getchar getc "
     "fgetc "
     "fflush fclose feof ferror ftell fseek rewind fileno clearerr __errno_location __ctype_* strerror "
     "va_start va_end va_copy "
     "toupper tolower isalpha isdigit isspace getpid sysconf omp_get_*threads omp_get_thread_num "
     "omp_get_num_procs "
     "expect assume_aligned prefetch unreachable ",
     "-", false},
    {"printf fprintf puts fputs perror fopen remove rename getenv atoi atol atof strlen strcmp strncmp "
     "strchr strrchr strstr strspn strcspn strnlen strcasecmp atoll vprintf vfprintf ",
     "p", false},
    {"sprintf vsprintf strcpy strncpy strcat strncat ", "up", false},
    {"snprintf vsnprintf fgets ", "wnp", false},
    {"strtod strtof strtol strtoul strtoll strtoull ", "so-", false},
    {"sscanf ", "ssu", false},
    {"fscanf ", "-su", false},
    {"scanf ", "su", false},
    {"localtime gmtime ctime asctime ", "i", false},
    {"localtime_r gmtime_r ", "io", false},
    {"strftime ", "wnsi", false},
    {"access mkdir unlink ", "s-", false},
    {"stat ", "so", false},
    {"rand_r ", "o", false},
    {"posix_memalign ", "o-", false},
    {"fwrite ", "rnn-", false},
    {"fread ", "wnn-", false},
    {"memcmp ", "rrn", false},
    {"clock omp_get_wtime MPI_Wtime MPI_Wtick difftime ", "-", true},
    {"sleep usleep ", "-", true},
    {"time times gettimeofday timespec_get ", "o", true},
    {"clock_gettime getrusage ", "-o", true},
};

static bool is_listed(const char *names, const char *name)
{
    for (const char *end = strchr(names, ' '); end; names = end + 1, end = strchr(names, ' '))
        if (fnmatch(copy_string(names, (size_t)(end - names)), name, 0) == 0)
            return true;
    return false;
}

static const char *plain_name(const Function *function)
{
    static const char prefix[] = "__builtin_";
    return strncmp(function->name, prefix, strlen(prefix)) == 0 ? function->name + strlen(prefix)
                                                                : function->name;
}

static const Effects *effects_of(const Function *function)
{
    for (size_t i = 0; i < sizeof table / sizeof table[0] && function->is_system; i++)
        if (is_listed(table[i].names, plain_name(function)))
            return &table[i];
    return NULL;
}

bool has_known_effects(const Function *function)
{
    const MpiCall *mpi = find_mpi_call(function);
    return effects_of(function) || is_heap_function(function) || (mpi && !mpi->keeps_buffers);
}

bool takes_argument_list(const Function *function)
{
    return function->is_system && is_listed("v*printf ", plain_name(function));
}

bool is_stream_function(const Function *function)
{
    return function->is_system &&
           is_listed("printf v[fp]*rintf fprintf *puts *putc putchar fwrite fflush fclose "
                     "scanf fscanf fgets *getc getchar fread fopen rename remove access "
                     "mkdir unlink stat ",
                     plain_name(function));
}

bool is_heap_function(const Function *function)
{
    return function->is_system && is_listed("free calloc realloc ", function->name);
}

static char letter_for(const Effects *effects, int argument)
{
    const int last = (int)strlen(effects->arguments) - 1;
    return effects->arguments[argument < last ? argument : last];
}

static void may_touch(Tracer *tracer, Expr *call, int argument, const Value *pointer, Polynomial size,
                      bool is_write)
{
    const Condition *domain = tracer->state.domain;
    State before = copy_state(&tracer->state);
    const Condition *happens = unknown_condition(current_depth(tracer));
    before.domain = both(domain, negation(happens));
    tracer->state.domain = both(domain, happens);
    touch_bytes(tracer, call, argument, pointer, size, is_write);
    merge_state(tracer, &before);
    tracer->state.domain = domain;
}

static void read_text(Tracer *tracer, Expr *call, int argument, const Value *pointer, Polynomial size)
{
    const List *accesses = &tracer->nest->accesses;
    const int first = accesses->count;
    may_touch(tracer, call, argument, pointer, size, false);
    for (int i = first; i < accesses->count; i++)
        ((Access *)accesses->items[i])->is_text = is_invariant(pointer->number);
}

static void touch_argument(Tracer *tracer, Expr *call, int argument, const Value *pointer, char letter,
                           Polynomial size)
{
    const Type *pointee = without_conversions(call->operands[argument])->type->element;
    const Polynomial anything = of_symbol(new_unknown(current_depth(tracer), 0));
    const bool is_text = pointee && (pointee->size == 1 || pointee->kind == TYPE_VOID);
    /* For '%n' and '%ls'. */
    if (letter == 'p' && pointee && is_integer(pointee) && !is_text)
        may_touch(tracer, call, argument, pointer, anything, true);
    if (letter == 's' || (letter == 'p' && is_text))
        read_text(tracer, call, argument, pointer, anything);
    else if (letter == 'o' || (letter == 'u' && pointee && pointee->size > 1 && pointee->kind != TYPE_ARRAY))
        may_touch(tracer, call, argument, pointer, constant(pointee ? pointee->size : 0), true);
    else if (letter == 'i')
        may_touch(tracer, call, argument, pointer, constant(pointee ? pointee->size : 0), false);
    else if (letter == 'u')
        may_touch(tracer, call, argument, pointer, anything, true);
    else if (letter == 'r')
        touch_bytes(tracer, call, argument, pointer, size, false);
    else if (letter == 'w')
        may_touch(tracer, call, argument, pointer, size, true);
}

void trace_variable_arguments(Tracer *tracer, Expr *call, const List *arguments)
{
    FOR_EACH (const Value, argument, *arguments)
        if (argument_index >= call->function->parameters.count && argument->type->kind == TYPE_POINTER)
            touch_argument(tracer, call, argument_index, argument, 'p', constant(0));
}

const Value *trace_host_call(Tracer *tracer, Expr *call, const List *arguments)
{
    Value *result = unknown_value(call->type, current_depth(tracer), ~(Sources)0);
    /* These point into the library's own memory. */
    if (call->function->is_system &&
        is_listed("getenv strerror __errno_location localtime gmtime ctime asctime ", call->function->name))
        result->is_wild = false;
    /* In a function that announces its accesses, these calls become the runtime's own. */
    if (is_heap_function(call->function))
        return tracer->function ? NULL : result;
    const Effects *effects = effects_of(call->function);
    if (!effects)
        return NULL;
    tracer->nest->reads_clock |= effects->reads_clock;
    Polynomial size = constant(1);
    FOR_EACH (const Value, argument, *arguments)
        if (letter_for(effects, argument_index) == 'n')
            size = product_of(size, argument->number);
    FOR_EACH (const Value, argument, *arguments)
        if (argument->type->kind == TYPE_POINTER)
            touch_argument(tracer, call, argument_index, argument, letter_for(effects, argument_index), size);
    return result;
}
