/* gcc's <tgmath.h> expands to '__builtin_tgmath(sqrtf, sqrt, ..., x)', which libclang would take for a
   function that returns int. Each is overwritten with a call of one candidate: first a guess, then
   whichever the arguments' types ask for, until no choice changes. */
#include <string.h>

#include "frontend/lowering.h"
#include "support/arena.h"
#include "support/intern.h"

typedef struct {
    Span head;       /* from the built-in's name up to the first true argument */
    List candidates; /* of char * */
    const char *choice;
    bool is_settled;
} GenericCall;

/* Of a floating type. */
typedef struct {
    long long size; /* of one part */
    bool is_complex;
} Rank;

typedef struct {
    Lowering *lowering;
    Map calls; /* by address in the text */
    bool has_changed;
} Search;

static void choose(Outline *outline, GenericCall *call, const char *name)
{
    call->choice = name;
    const char *head = format("%*s(", 1 - (call->head.end - call->head.begin), name);
    for (int at = call->head.begin; at < call->head.end; at++)
        outline->code[at] = outline->parsed[at] = *head++;
}

List guess_generic_calls(Outline *outline)
{
    List calls = {0};
    FOR_EACH (const char, word, outline->generic_calls) {
        GenericCall *call = NEW(GenericCall);
        call->head.begin = (int)(word - outline->code);
        Span separator = token_after(outline, token_at(outline, call->head.begin));
        for (Span name = token_after(outline, separator);
             is_word_token(outline, name) && token_is(outline, token_after(outline, name), ",");
             name = token_after(outline, separator)) {
            list_append(&call->candidates, intern(span_text(outline, name)));
            separator = token_after(outline, name);
        }
        call->head.end = separator.end;
        if (call->candidates.count >= 2)
            choose(outline, call, call->candidates.items[1]); /* the one for double */
        list_append(&calls, call);
    }
    return calls;
}

static Rank rank_of(CXType type)
{
    type = clang_getCanonicalType(type);
    const bool is_complex = type.kind == CXType_Complex;
    if (is_complex)
        type = clang_getElementType(type);
    const bool is_floating = (type.kind >= CXType_Float && type.kind <= CXType_LongDouble) ||
                             type.kind == CXType_Float128 || type.kind == CXType_Float16;
    return (Rank){is_floating ? clang_Type_getSizeOf(type) : (long long)sizeof(double), is_complex};
}

static CXType parameter_type(Lowering *lowering, const char *function, int position)
{
    const Cursors *declarations = &symbol_named(lowering, function)->declarations;
    const CXCursor declaration = declarations->count > 0 ? declarations->items[0] : clang_getNullCursor();
    return clang_getCanonicalType(clang_getArgType(clang_getCursorType(declaration), (unsigned)position));
}

static bool is_generic_parameter(Lowering *lowering, const GenericCall *call, int position)
{
    const CXType first = parameter_type(lowering, call->candidates.items[0], position);
    const CXType second = parameter_type(lowering, call->candidates.items[1], position);
    return first.kind != CXType_Pointer && !clang_equalTypes(first, second);
}

/* The narrowest candidate that holds every generic argument; real ones are listed first. */
static const char *right_choice(Lowering *lowering, const GenericCall *call, CXCursor cursor)
{
    Rank wanted = {0};
    int generic = -1;
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        if (!is_generic_parameter(lowering, call, i))
            continue;
        const Rank rank =
            rank_of(clang_getCursorType(as_written(clang_Cursor_getArgument(cursor, (unsigned)i))));
        wanted =
            (Rank){rank.size > wanted.size ? rank.size : wanted.size, rank.is_complex || wanted.is_complex};
        generic = i;
    }
    FOR_EACH (const char, candidate, call->candidates) {
        const Rank rank = rank_of(parameter_type(lowering, candidate, generic));
        if (generic >= 0 && rank.size >= wanted.size && rank.is_complex >= wanted.is_complex)
            return candidate;
    }
    return NULL;
}

static enum CXChildVisitResult correct_call(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Search *search = data;
    Outline *outline = &search->lowering->outline;
    GenericCall *call = cursor.kind == CXCursor_CallExpr
                            ? map_get(&search->calls, outline->code + span_of(cursor).begin)
                            : NULL;
    const char *choice = call && call->choice ? right_choice(search->lowering, call, cursor) : NULL;
    if (choice) {
        call->is_settled = choice == call->choice;
        search->has_changed |= !call->is_settled;
    }
    if (choice && !call->is_settled)
        choose(outline, call, choice);
    return CXChildVisit_Recurse;
}

bool correct_generic_calls(Lowering *lowering, const List *calls)
{
    Search search = {.lowering = lowering};
    FOR_EACH (GenericCall, call, *calls) {
        call->is_settled = false;
        map_put(&search.calls, lowering->outline.code + call->head.begin, call);
    }
    if (calls->count > 0)
        clang_visitChildren(clang_getTranslationUnitCursor(lowering->translation), correct_call, &search);
    return search.has_changed;
}

void distrust_unsettled_calls(Lowering *lowering, const List *calls)
{
    FOR_EACH (const GenericCall, call, *calls)
        if (!call->is_settled)
            add_damage(lowering, call->head.begin, "a call of <tgmath.h> whose type is not known");
}
