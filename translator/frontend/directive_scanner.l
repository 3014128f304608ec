/* The tokens of a directive. Inside a clause's parentheses only brackets and separators matter. */
%option reentrant bison-bridge bison-locations prefix="directive_"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn
%option extra-type="DirectiveReader *"

%top{
#include "directive_grammar.h"

#define YYSTYPE DIRECTIVE_STYPE
#define YYLTYPE DIRECTIVE_LTYPE
}

%{
#define YY_USER_ACTION                                                                                       \
    *yylloc = (Span){yyextra->at, yyextra->at + yyleng};                                                     \
    yyextra->at += yyleng;
%}

LETTER [A-Za-z_$\x80-\xff]

%%

%{
    if (yyextra->lacks_name && !yyextra->has_name) {
        yyextra->has_name = true;
        *yylloc = (Span){yyextra->at, yyextra->at};
        return TOKEN_OFFLOAD;
    }
%}

[ \t\r\n\f\v]+                  ;
"/*"([^*]|"*"+[^*/])*"*"+"/"    ;
"//".*                          ;
{LETTER}({LETTER}|[0-9])*       return yyextra->depth > 0 ? TOKEN_PIECE : keyword_token(yyextra, *yylloc);
[0-9]({LETTER}|[0-9.])*         return TOKEN_PIECE;
\"([^"\\]|\\.)*\"               return TOKEN_PIECE;
'([^'\\]|\\.)*'                 return TOKEN_PIECE;
"&&"|"||"                       return TOKEN_PIECE;
[(\[{]                          { yyextra->depth++; return *yytext; }
[)\]}]                          { yyextra->depth--; return *yytext; }
[,:?]                           return *yytext;
[-+*/%&|^~!<>=.\\]              return TOKEN_PIECE;
.                               return TOKEN_STRAY;
<<EOF>>                         { *yylloc = (Span){yyextra->at, yyextra->at}; return TOKEN_END; }

%%
