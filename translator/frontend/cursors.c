/* Conveniences over libclang's cursors. */
#include <string.h>

#include "frontend/lowering.h"
#include "support/arena.h"

void append_cursor(Cursors *cursors, CXCursor cursor)
{
    if (cursors->count == cursors->capacity) {
        cursors->capacity = cursors->capacity ? 2 * cursors->capacity : 2;
        CXCursor *items = NEW_ARRAY(CXCursor, cursors->capacity);
        for (int i = 0; i < cursors->count; i++)
            items[i] = cursors->items[i];
        cursors->items = items;
    }
    cursors->items[cursors->count++] = cursor;
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, CXClientData cursors)
{
    (void)parent;
    append_cursor(cursors, child);
    return CXChildVisit_Continue;
}

Cursors children_of(CXCursor cursor)
{
    Cursors children = {0};
    clang_visitChildren(cursor, collect_child, &children);
    return children;
}

Cursors expression_children(CXCursor cursor)
{
    Cursors children = children_of(cursor);
    int kept = 0;
    for (int i = 0; i < children.count; i++)
        if (clang_isExpression(children.items[i].kind))
            children.items[kept++] = children.items[i];
    children.count = kept;
    return children;
}

CXCursor take_within(Cursors *cursors, Span span)
{
    while (cursors->taken < cursors->count) {
        const CXCursor cursor = cursors->items[cursors->taken];
        const int begin = clang_isExpression(cursor.kind) ? span_of(cursor).begin : offset_of(cursor);
        if (begin >= span.end)
            break;
        cursors->taken++;
        if (begin >= span.begin)
            return cursor;
    }
    return clang_getNullCursor();
}

static int offset_of_location(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return (int)offset;
}

int offset_of(CXCursor cursor)
{
    return offset_of_location(clang_getCursorLocation(cursor));
}

Span span_of(CXCursor cursor)
{
    const CXSourceRange range = clang_getCursorExtent(cursor);
    return (Span){offset_of_location(clang_getRangeStart(range)),
                  offset_of_location(clang_getRangeEnd(range))};
}

bool same_span(Span left, Span right)
{
    return left.begin == right.begin && left.end == right.end;
}

const char *take_string(CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *copy = bytes ? copy_string(bytes, strlen(bytes)) : "";
    clang_disposeString(string);
    return copy;
}

const char *name_of(CXCursor cursor)
{
    /* What has no name is described instead, as in "struct (unnamed at ...)". */
    const char *name = take_string(clang_getCursorSpelling(cursor));
    return strchr(name, '(') ? "" : name;
}

CXType canonical_type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_implicit_cast(CXCursor cursor, CXCursor *operand)
{
    if (cursor.kind != CXCursor_UnexposedExpr)
        return false;
    const Cursors children = children_of(cursor);
    if (children.count != 1 || !clang_isExpression(children.items[0].kind) ||
        !same_span(span_of(cursor), span_of(children.items[0])))
        return false;
    *operand = children.items[0];
    return true;
}

CXCursor as_written(CXCursor cursor)
{
    for (;;) {
        if (cursor.kind == CXCursor_ParenExpr)
            cursor = children_of(cursor).items[0];
        else if (!is_implicit_cast(cursor, &cursor))
            return cursor;
    }
}

bool evaluate_integer(CXCursor cursor, long *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    const bool is_known = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_known)
        *value = (long)clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_known;
}
