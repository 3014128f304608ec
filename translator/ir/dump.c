/* The IR's text form, which docs/ir.md explains. */
#include "ir/build.h"
#include "ir/describe.h"
#include "ir/directive.h"

static const char *const expr_names[] = {
    [EXPR_DEREFERENCE] = "deref",
    [EXPR_MEMBER] = "member",
    [EXPR_PART] = "part",
    [EXPR_LITERAL] = "literal",
    [EXPR_ADDRESS] = "address",
    [EXPR_DECAY] = "decay",
    [EXPR_CONVERT] = "convert",
    [EXPR_UNARY] = "",
    [EXPR_BINARY] = "",
    [EXPR_OFFSET] = "offset",
    [EXPR_DIFFERENCE] = "difference",
    [EXPR_CONDITIONAL] = "choose",
    [EXPR_COMMA] = "comma",
    [EXPR_ASSIGN] = "assign",
    [EXPR_UPDATE] = "update",
    [EXPR_CALL] = "call",
    [EXPR_AGGREGATE] = "aggregate",
    [EXPR_BLOCK] = "block",
    [EXPR_INTRINSIC] = "intrinsic",
    [EXPR_UNSUPPORTED] = "unsupported",
};

static const char *const intrinsic_names[] = {
    [INTRINSIC_THREAD_INDEX] = "thread_index",
    [INTRINSIC_THREAD_COUNT] = "thread_count",
    [INTRINSIC_THREAD_RANK] = "thread_rank",
    [INTRINSIC_CHECK] = "check",
    [INTRINSIC_FIND] = "find",
    [INTRINSIC_ATOMIC] = "atomic",
    [INTRINSIC_REDUCE] = "reduce",
    [INTRINSIC_BLOCK_INDEX] = "block_index",
    [INTRINSIC_LOCAL_INDEX] = "local_index",
    [INTRINSIC_BLOCK_SIZE] = "block_size",
    [INTRINSIC_BLOCK_COUNT] = "block_count",
    [INTRINSIC_BARRIER] = "barrier",
    [INTRINSIC_TEAM_SUM] = "team_sum",
    [INTRINSIC_TEAM_BARRIER] = "team_barrier",
    [INTRINSIC_GATHER] = "gather",
    [INTRINSIC_REPORT_MISS] = "report_miss",
    [INTRINSIC_REPORT_ERROR] = "report_error",
    [INTRINSIC_FAULT] = "fault",
    [INTRINSIC_HAS_FAULTED] = "has_faulted",
    [INTRINSIC_MARK] = "mark",
    [INTRINSIC_IS_LAST_STORE] = "is_last_store",
    [INTRINSIC_UNALIGNED] = "unaligned",
    [INTRINSIC_EARLIER] = "earlier",
};

static const char *const clause_names[] = {
    [CLAUSE_IN] = "in",
    [CLAUSE_OUT] = "out",
    [CLAUSE_INOUT] = "inout",
    [CLAUSE_PRIVATE] = "private",
    [CLAUSE_REDUCTION] = "reduction",
};

static void dump_stmt(Text *text, const Stmt *statement);

/* Later stages may add kinds that have no name here. */
#define NAME_IN(table, index)                                                                                \
    ((size_t)(index) < sizeof(table) / sizeof *(table) && (table)[index] ? (table)[index]                    \
                                                                         : format("#%d", index))

static void start_line(Text *text)
{
    for (int i = 0; i < text->indent; i++)
        text_print(text, "    ");
}

static void dump_block(Text *text, const Stmt *block)
{
    text_print(text, "{\n");
    text->indent++;
    FOR_EACH (const Stmt, child, block->children)
        dump_stmt(text, child);
    text->indent--;
    start_line(text);
    text_print(text, "}");
}

static void dump_payload(Text *text, const Expr *expr)
{
    if ((expr->kind == EXPR_MEMBER || expr->kind == EXPR_AGGREGATE) && expr->field)
        text_print(text, " .%s", expr->field->name);
    else if (expr->kind == EXPR_PART)
        text_print(text, " %s", expr->integer ? "imaginary" : "real");
    else if (expr->kind == EXPR_UPDATE)
        text_print(text, "%s in <%s>", expr->is_postfix ? " postfix" : "", describe_type(expr->computation));
    else if (expr->kind == EXPR_CALL)
        text_print(text, " %s", expr->function->name);
    else if (expr->kind == EXPR_INTRINSIC)
        text_print(text, " %s", intrinsic_name(expr->intrinsic));
    else if (expr->kind == EXPR_UNSUPPORTED)
        text_print(text, " %s", quote_string(expr->reason));
    if (expr->kind == EXPR_BLOCK) {
        text_print(text, " ");
        dump_block(text, expr->statements);
    }
}

static void dump_expr(Text *text, const Expr *expr)
{
    if (!expr) {
        text_print(text, "_");
    } else if (expr->kind == EXPR_VARIABLE) {
        text_print(text, "%s", expr->variable->name);
    } else if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL) {
        text_print(text, "%s<%s>", describe_number(expr), describe_type(expr->type));
    } else if (expr->kind == EXPR_STRING) {
        text_print(text, "%s", quote(expr->bytes, (size_t)expr->type->size));
    } else {
        text_print(text, "(%s%s<%s%s>", NAME_IN(expr_names, expr->kind), operator_spelling(expr->op),
                   expr->is_volatile ? "volatile " : "", describe_type(expr->type));
        dump_payload(text, expr);
        for (int i = 0; i < expr->operand_count; i++) {
            text_print(text, " ");
            dump_expr(text, expr->operands[i]);
        }
        text_print(text, ")");
    }
}

/* Nothing for an expression that is absent. */
static void dump_part(Text *text, const char *label, const Expr *expr)
{
    if (!expr)
        return;
    text_print(text, "%s", label);
    dump_expr(text, expr);
}

static void dump_variable(Text *text, const Variable *variable)
{
    text_print(text, "%s<%s>%s%s%s%s", variable->name, describe_type(variable->type),
               variable->is_const ? " const" : "", variable->is_volatile ? " volatile" : "",
               variable->is_restrict ? " restrict" : "", variable->is_addressed ? " addressed" : "");
}

static void dump_clause(Text *text, const Clause *clause)
{
    text_print(text, " %s%s(", clause->from_openmp ? "omp-" : "", clause_names[clause->kind]);
    if (clause->kind == CLAUSE_REDUCTION)
        text_print(text, "%s: ", operator_spelling(clause->op));
    text_print(text, "%s", clause->target_text);
    if (clause->count)
        text_print(text, "[%s:%s]", clause->start, clause->count);
    text_print(text, ")");
}

static void dump_directive(Text *text, const Directive *directive)
{
    start_line(text);
    text_print(text, "@%s", directive->kind == DIRECTIVE_OFFLOAD ? "offload" : "resident");
    FOR_EACH (const Clause, clause, directive->clauses)
        dump_clause(text, clause);
    if (directive->is_independent)
        text_print(text, " independent");
    if (directive->collapse)
        text_print(text, " collapse(%d)", directive->collapse);
    List block = {0};
    for (int axis = 0; axis < 3 && directive->block[axis]; axis++)
        list_append(&block, directive->block[axis]);
    if (block.count > 0)
        text_print(text, " block(%s)", join(&block, ", "));
    if (directive->grid)
        text_print(text, " grid(%s)", directive->grid);
    if (directive->condition)
        text_print(text, " if(%s)", directive->condition);
    text_print(text, "\n");
}

static void dump_head(Text *text, const Stmt *statement)
{
    static const char *const keywords[] = {
        [STMT_DECLARE] = "declare ",
        [STMT_EXPRESSION] = "evaluate",
        [STMT_IF] = "if",
        [STMT_FOR] = "for",
        [STMT_WHILE] = "while",
        [STMT_DO] = "do-while",
        [STMT_SWITCH] = "switch",
        [STMT_CASE] = "case",
        [STMT_LABEL] = "label",
        [STMT_GOTO] = "goto",
        [STMT_BREAK] = "break",
        [STMT_CONTINUE] = "continue",
        [STMT_RETURN] = "return",
        [STMT_UNSUPPORTED] = "unsupported",
    };
    const bool is_default = statement->kind == STMT_CASE && !statement->value;
    text_print(text, "%s", is_default ? "default" : NAME_IN(keywords, statement->kind));
    if (statement->kind == STMT_DECLARE)
        dump_variable(text, statement->variable);
    else if (statement->kind == STMT_UNSUPPORTED)
        text_print(text, " %s", quote_string(statement->name));
    else if (statement->name)
        text_print(text, " %s", statement->name);
    if (statement->children.count > 0) {
        text_print(text, " ");
        dump_block(text, statement);
    }
    dump_part(text, " length ", statement->length);
    dump_part(text, statement->kind == STMT_DECLARE ? " = " : " ", statement->value);
    dump_part(text, statement->kind == STMT_FOR ? " while " : " ", statement->condition);
    dump_part(text, " step ", statement->step);
}

static void dump_marks(Text *text, const Stmt *statement)
{
    if (statement->openmp)
        text_line(text, "@omp %s", statement->openmp);
    if (statement->directive)
        dump_directive(text, statement->directive);
}

static void dump_body(Text *text, const char *label, const Stmt *body)
{
    if (!body)
        return;
    text_print(text, "%s", label);
    if (body->openmp || body->directive) {
        text_print(text, "\n");
        dump_marks(text, body);
        start_line(text);
    } else {
        text_print(text, " ");
    }
    dump_block(text, body);
}

static void dump_stmt(Text *text, const Stmt *statement)
{
    dump_marks(text, statement);
    start_line(text);
    if (statement->kind == STMT_BLOCK)
        dump_block(text, statement);
    else
        dump_head(text, statement);
    dump_body(text, "", statement->body);
    dump_body(text, " else", statement->otherwise);
    text_print(text, "\n");
}

const char *dump_function(const Function *function)
{
    Text text = {0};
    text_print(&text, "%s %s<%s>(", function->kind == FUNCTION_KERNEL ? "kernel" : "function", function->name,
               describe_type(function->result));
    FOR_EACH (const Variable, parameter, function->parameters) {
        text_print(&text, "%s", parameter_index > 0 ? ", " : "");
        dump_variable(&text, parameter);
    }
    text_print(&text, "%s)%s", function->is_variadic ? ", ..." : "", function->is_routine ? " routine" : "");
    dump_body(&text, "", function->body);
    text_print(&text, "\n");
    return text_string(&text);
}

const char *intrinsic_name(Intrinsic intrinsic)
{
    return NAME_IN(intrinsic_names, intrinsic);
}
