// What stands between `${` and `}` in Oozie's files: the Java expression language, without the
// lambdas, assignments and collections of its third version.

grammar El;

whole
    : expression EOF
    ;

// From the tightest binding to the loosest.
expression
    : value=(NOTHING | BOOLEAN | INTEGER | REAL | STRING)                       # Literal
    | (prefix=NAME ':')? name=NAME arguments                                 # Call
    | NAME                                                                   # Variable
    | '(' expression ')'                                                     # Group
    | expression '.' NAME arguments?                                         # Member
    | expression '[' expression ']'                                          # Index
    | op=('-' | '!' | 'not' | 'empty') expression                            # Unary
    | expression op=('*' | '/' | 'div' | '%' | 'mod') expression             # Binary
    | expression op=('+' | '-') expression                                   # Binary
    | expression op='+=' expression                                          # Binary
    | expression op=('<' | '>' | '<=' | '>=' | 'lt' | 'gt' | 'le' | 'ge') expression # Binary
    | expression op=('==' | '!=' | 'eq' | 'ne') expression                   # Binary
    | expression op=('&&' | 'and') expression                                # Binary
    | expression op=('||' | 'or') expression                                 # Binary
    | <assoc=right> expression '?' expression ':' expression                 # Conditional
    ;

arguments
    : '(' (expression (',' expression)*)? ')'
    ;

NOTHING    : 'null' ;
BOOLEAN : 'true' | 'false' ;
INTEGER : DIGITS ;
REAL    : DIGITS '.' DIGITS? EXPONENT? | '.' DIGITS EXPONENT? | DIGITS EXPONENT ;
STRING  : '"' (~["\\] | ESCAPE)* '"' | '\'' (~['\\] | ESCAPE)* '\'' ;
NAME    : LETTER (LETTER | [0-9])* ;
SPACE   : [ \t\r\n]+ -> skip ;

// Left to the parser, whose message then shows the character.
STRAY   : . ;

fragment DIGITS   : [0-9]+ ;
fragment EXPONENT : [eE] [+\-]? DIGITS ;
fragment ESCAPE   : '\\' [\\'"] ;
fragment LETTER   : [a-zA-Z_$\u00C0-\u1FFF\u3040-\uD7FF] ;
