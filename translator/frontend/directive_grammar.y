/* The grammar of '#pragma gp'. A C expression is any run of tokens with balanced brackets. */
%require "3.6"
%define api.pure full
%define api.prefix {directive_}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {void *scanner}
%parse-param {DirectiveReader *reader}

%code requires {
#include "frontend/directive_reader.h"
}

%code {
int directive_lex(DIRECTIVE_STYPE *value, Span *span, void *scanner);
static void directive_error(const Span *span, void *scanner, DirectiveReader *reader, const char *message);

/* An empty rule has a zero span, which stands for "absent". */
#define YYLLOC_DEFAULT(result, parts, count)                                                                 \
    ((result) = (count) ? (Span){YYRHSLOC(parts, 1).begin, YYRHSLOC(parts, count).end} : (Span){0, 0})
}

%token END 0 "the end of the line"
%token OFFLOAD "'offload'" RESIDENT "'resident'" ROUTINE "'routine'"
%token LIST "a clause" REDUCTION COLLAPSE INDEPENDENT BLOCK GRID IF
%token PIECE "an expression"
%token STRAY

%%

directive
    : OFFLOAD clauses
    | RESIDENT
    | ROUTINE
    ;

clauses
    : %empty
    | clauses clause
    | clauses ',' clause
    ;

clause
    : LIST '(' items ')'
    | REDUCTION '(' operator ':' items ')'
    | COLLAPSE '(' expression ')' { set_argument(reader, @1, &reader->syntax->collapse, @3); }
    | GRID '(' expression ')'     { set_argument(reader, @1, &reader->syntax->grid, @3); }
    | IF '(' expression ')'       { set_argument(reader, @1, &reader->syntax->condition, @3); }
    | BLOCK '(' sizes ')'
    | INDEPENDENT                 { reader->syntax->is_independent = true; }
    ;

operator
    : PIECE { set_reduction_operator(reader, @1); }
    ;

sizes
    : width
    | width ',' height
    | width ',' height ',' depth
    ;

width:  expression { set_argument(reader, @1, &reader->syntax->block[0], @1); };
height: expression { reader->syntax->block[1] = @1; };
depth:  expression { reader->syntax->block[2] = @1; };

items
    : item
    | items ',' item
    ;

item
    : expression         { add_list_item(reader, @1, (Span){0, 0}, (Span){0, 0}); }
    | section
    | section '[' {
        reject_directive(reader, @2.begin, "a section has one dimension; write 'a[start:count]' for whole rows");
        YYABORT;
    }
    ;

section
    : expression '[' expression ':' expression ']' { add_list_item(reader, @1, @3, @5); }
    | expression '[' ':' expression ']'            { add_list_item(reader, @1, (Span){0, 0}, @4); }
    ;

expression
    : operand
    | expression operand
    | expression '[' expression ']'
    | expression '?' expression ':' operand
    | expression '?' ':' operand
    ;

operand
    : PIECE
    | '(' enclosed ')'
    | '{' enclosed '}'
    ;

enclosed
    : %empty
    | enclosed operand
    | enclosed '[' enclosed ']'
    | enclosed ','
    | enclosed '?'
    | enclosed ':'
    ;

%%

/* Bison calls this only when its stack is full. */
static void directive_error(const Span *span, void *scanner, DirectiveReader *reader, const char *message)
{
    (void)scanner;
    (void)message;
    reject_directive(reader, span->begin, "the brackets of this directive nest too deeply");
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, DirectiveReader *reader)
{
    (void)scanner;
    yysymbol_kind_t symbols[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    List expected = {0};
    for (int i = 0; i < count; i++)
        list_append(&expected, yysymbol_name(symbols[i]));
    reject_token(reader, *yypcontext_location(context), &expected);
    return 0;
}
