#include "lower/unaligned.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "target/device.h"

enum {
    LARGEST_COPIED = 4096 /* variable that a kernel may declare as its own, aligned only as its type says */
};

/* A bit-field is reached through its record. */
static Expr *whole_place(Expr *lvalue)
{
    return lvalue->kind == EXPR_MEMBER && lvalue->field->bit_width ? lvalue->operands[0] : lvalue;
}

/* A device's compiler takes what a pointer leads to for aligned, even where only a member is used. Returns
   that alignment, and gives the offset of that object. */
static long assumed_alignment(const Access *access, Polynomial *offset)
{
    *offset = access->offset;
    if (!access->node || access->is_hoisted)
        return 1;
    const Expr *whole = whole_place(access->node);
    for (; whole->kind == EXPR_MEMBER || whole->kind == EXPR_PART; whole = whole->operands[0])
        *offset = add_constant(*offset, whole->kind == EXPR_MEMBER ? -whole->field->offset
                                                                   : -whole->integer * whole->type->size);
    if (whole->kind != EXPR_DEREFERENCE)
        return 1;
    long alignment = whole->type->alignment < WIDEST_ACCESS ? whole->type->alignment : WIDEST_ACCESS;
    /* The printer sees to the members of packed structs. */
    for (const Path *path = access->path; path; path = path->outer)
        alignment = path->record->alignment < alignment ? path->record->alignment : alignment;
    return alignment > 1 ? alignment : 1;
}

static bool casts_to_stricter_type(const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Expr, node, nodes.expressions) {
        if (node->kind != EXPR_CONVERT || node->type->kind != TYPE_POINTER)
            continue;
        const Type *from = node->operands[0]->type;
        const long alignment = node->type->element->alignment;
        if (from->kind == TYPE_POINTER && alignment > 1 && alignment > from->element->alignment)
            return true;
    }
    return false;
}

/* Without one, pointers move by whole elements, even where the analysis has lost track of them. */
static bool has_stricter_cast(const Nest *nest)
{
    FOR_EACH (const Function, function, nest->code.functions)
        if (casts_to_stricter_type(function->body))
            return true;
    return casts_to_stricter_type(nest->code.root);
}

typedef struct {
    long alignment;      /* the strictest that an access assumes */
    bool has_odd_offset; /* not known to be a multiple of what its access assumes */
} Demands;

static Demands demands_on(const Object *object)
{
    Demands demands = {.alignment = 1};
    FOR_EACH (const Access, access, object->accesses) {
        Polynomial offset;
        const long alignment = assumed_alignment(access, &offset);
        demands.alignment = alignment > demands.alignment ? alignment : demands.alignment;
        demands.has_odd_offset |= content(offset) % alignment != 0;
    }
    return demands;
}

long base_alignment(const Nest *nest, const Object *object)
{
    const Demands demands = demands_on(object);
    return demands.has_odd_offset && has_stricter_cast(nest) ? 1 : demands.alignment;
}

static bool may_be_misaligned(const Object *object)
{
    const Demands demands = demands_on(object);
    const Type *type = object->variable ? object->variable->type : NULL;
    const bool is_own =
        object->kind == OBJECT_LOCAL || (type && type->size > 0 && type->size <= LARGEST_COPIED);
    return demands.has_odd_offset || (is_own && demands.alignment > (type ? type->alignment : 1));
}

static void mark(Expr *lvalue)
{
    Expr *address = lvalue->kind == EXPR_DEREFERENCE ? lvalue->operands[0] : new_address(detach(lvalue));
    if (address->kind == EXPR_INTRINSIC && address->intrinsic == INTRINSIC_UNALIGNED)
        return;
    Expr *marked = new_expr(EXPR_INTRINSIC, address->type, 1, address);
    marked->intrinsic = INTRINSIC_UNALIGNED;
    *lvalue = *new_dereference(marked);
}

void mark_unaligned_accesses(Lowering *lowering)
{
    if (lowering->is_for_host || !has_stricter_cast(lowering->nest))
        return;
    FOR_EACH (const Object, object, lowering->nest->objects) {
        if (!may_be_misaligned(object))
            continue;
        FOR_EACH (const Access, access, object->accesses) {
            Polynomial offset;
            if (assumed_alignment(access, &offset) > 1)
                mark(whole_place(copy_of(lowering, access->node)));
        }
    }
}
