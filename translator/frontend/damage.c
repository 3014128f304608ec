/* libclang refuses some C that gcc accepts, and then guesses. Code that holds such an error is never
   lowered, and neither is code that names something whose declaration holds one. Names are matched
   by spelling, which may distrust too much but never too little. */
#include <string.h>

#include "frontend/lowering.h"
#include "support/arena.h"

/* The position of the first damage at or after the offset. */
static int damage_from(const Lowering *lowering, int at)
{
    int low = 0;
    for (int high = lowering->damage.count; low < high;) {
        const int middle = low + (high - low) / 2;
        const Damage *damage = lowering->damage.items[middle];
        if (damage->at < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void add_damage(Lowering *lowering, int at, const char *message)
{
    const int position = damage_from(lowering, at + 1);
    Damage *damage = NEW(Damage);
    *damage = (Damage){at, message};
    List *list = &lowering->damage;
    list_append(list, damage);
    memmove(list->items + position + 1, list->items + position,
            (size_t)(list->count - 1 - position) * sizeof *list->items);
    list->items[position] = damage;
}

const Damage *damage_within(const Lowering *lowering, Span span)
{
    const int position = damage_from(lowering, span.begin);
    const Damage *damage = position < lowering->damage.count ? lowering->damage.items[position] : NULL;
    return damage && damage->at < span.end ? damage : NULL;
}

/* A hash spares copying each word. A collision only distrusts one more name. */
static const void *name_key(const char *name, size_t length)
{
    return (const void *)(hash_text(name, length) | 1);
}

static bool names_atomic_built_in(const Outline *outline, Span span)
{
    for (Span token = token_at(outline, span.begin); token.begin < span.end;
         token = token_after(outline, token))
        if (strncmp(outline->code + token.begin, "__atomic_", strlen("__atomic_")) == 0)
            return true;
    return false;
}

const char *why_unreadable(const Lowering *lowering, Span span)
{
    const Damage *damage = damage_within(lowering, span);
    /* gcc's <stdatomic.h> passes pointers that clang's built-ins refuse. */
    if (damage && names_atomic_built_in(&lowering->outline, span))
        return "an atomic operation";
    if (damage)
        return format("code that gpcc cannot read (%s)", damage->message);
    if (lowering->unreadable.count == 0 && lowering->scope.unreadable.count == 0)
        return NULL;
    const Outline *outline = &lowering->outline;
    for (Span token = token_at(outline, span.begin); token.begin < span.end;
         token = token_after(outline, token)) {
        const void *key = name_key(outline->code + token.begin, (size_t)(token.end - token.begin));
        if (map_get(&lowering->unreadable, key) || map_get(&lowering->scope.unreadable, key))
            return format("a use of '%s', whose declaration gpcc cannot read", span_text(outline, token));
    }
    return NULL;
}

void distrust_name(Lowering *lowering, const char *name)
{
    Map *names = lowering->scope.function ? &lowering->scope.unreadable : &lowering->unreadable;
    if (*name)
        map_put(names, name_key(name, strlen(name)), name);
}

static enum CXChildVisitResult distrust_member(CXCursor cursor, CXCursor parent, CXClientData lowering)
{
    (void)parent;
    if (cursor.kind == CXCursor_EnumConstantDecl || cursor.kind == CXCursor_EnumDecl ||
        cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl)
        distrust_declaration(lowering, cursor);
    return CXChildVisit_Continue;
}

void distrust_declaration(Lowering *lowering, CXCursor declaration)
{
    distrust_name(lowering, name_of(declaration));
    clang_visitChildren(declaration, distrust_member, lowering);
}

/* The text that decides what the declared name means: no body, and no value that leaves its type open. */
static Span deciding_span(const Lowering *lowering, CXCursor declaration)
{
    const Outline *outline = &lowering->outline;
    Span span = span_of(declaration);
    if (declaration.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(declaration)) {
        const Cursors children = children_of(declaration);
        if (children.count > 0 && children.items[children.count - 1].kind == CXCursor_CompoundStmt)
            span.end = offset_of(children.items[children.count - 1]);
    } else if (declaration.kind == CXCursor_VarDecl && has_type_of_its_own(lowering, declaration)) {
        span.end = initializer_span(lowering, declaration).begin;
    } else {
        span.end = find_punctuation(outline, span.end, ",;{"); /* past any attributes */
    }
    return span;
}

void distrust_damaged_declarations(Lowering *lowering)
{
    for (int i = 0; i < lowering->top_level.count && lowering->damage.count > 0; i++) {
        const CXCursor declaration = lowering->top_level.items[i];
        if (clang_isInvalidDeclaration(declaration) ||
            why_unreadable(lowering, deciding_span(lowering, declaration)))
            distrust_declaration(lowering, declaration);
    }
}

void assume_addressed(Lowering *lowering, Span span)
{
    const Outline *outline = &lowering->outline;
    for (Span token = token_at(outline, span.begin); token.begin < span.end;
         token = token_after(outline, token)) {
        if (token_is_any(outline, token, ". ->")) {
            token = token_after(outline, token); /* a member */
            continue;
        }
        if (!is_word_token(outline, token))
            continue;
        const char *name = span_text(outline, token);
        symbol_named(lowering, name)->is_addressed = true;
        FOR_EACH (Variable, variable, lowering->scope.visible)
            if (strcmp(variable->name, name) == 0)
                variable->is_addressed = variable->is_named_unseen = true;
    }
}
