// A libFuzzer target for the parser of '#pragma gp' lines.
//
// Any bytes give either a fault or spans inside the line. For a longer run, start the program without -runs.
// REQUIRES: clang-19
// RUN: rm -rf %t.folder && mkdir -p %t.folder/seeds && cd %t.folder
// RUN: bison -d %root/translator/frontend/directive_grammar.y -o directive_grammar.c
// RUN: flex --header-file=directive_scanner.h -o directive_scanner.c %root/translator/frontend/directive_scanner.l
// RUN: clang-19 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
// RUN:   -I%root/translator -I. %s %S/Inputs/arena.c directive_grammar.c directive_scanner.c \
// RUN:   %root/translator/frontend/directive_syntax.c %root/translator/support/spelling.c \
// RUN:   %root/translator/support/list.c %root/translator/support/text.c -o %t
// RUN: echo 'offload in(a[0:n], g->c[:n ? "]" : 1]) out(b) inout(c), private(t) if(f(x, (T){1}))' >seeds/lists
// RUN: echo 'offload reduction(&&: s) collapse(2) block(1, 2, 3) grid(4) /* note */' >seeds/shapes
// RUN: echo resident >seeds/resident
// RUN: %t -seed=1 -runs=50000 -artifact_prefix=%t. seeds
#include <assert.h>
#include <string.h>

#include "Inputs/arena.h"
#include "frontend/directive_syntax.h"

/* The front end overwrites the byte on either side of each span. */
static void check_span(Span span, Span line)
{
    assert((span.begin == 0 && span.end == 0) ||
           (line.begin < span.begin && span.begin < span.end && span.end < line.end));
}

static void check_syntax(const DirectiveSyntax *syntax, Span line)
{
    if (syntax->fault) {
        assert(line.begin <= syntax->fault_at && syntax->fault_at <= line.end);
        return;
    }
    FOR_EACH (const ClauseSyntax, clause, syntax->clauses) {
        assert(clause->target.end > 0 && (clause->op != OP_NONE) == (clause->kind == CLAUSE_REDUCTION));
        check_span(clause->target, line);
        check_span(clause->start, line);
        check_span(clause->count, line);
    }
    for (int axis = 0; axis < 3; axis++)
        check_span(syntax->block[axis], line);
    check_span(syntax->collapse, line);
    check_span(syntax->grid, line);
    check_span(syntax->condition, line);
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size)
{
    const Span line = {1, 1 + (int)size};
    char *text = arena_allocate(1 + size);
    memcpy(text + 1, bytes, size);
    check_syntax(parse_directive(text, line), line);
    check_syntax(parse_clauses(text, line), line);
    empty_arena();
    return 0;
}
