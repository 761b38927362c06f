// PBC: Patriot's job definitions, which are Ruby.
//
// What a Ruby character means depends on spacing, on what came before and on which names are
// variables. The lexer in compiler/frontend/pbc/syntax settles all of that, and gives each meaning
// a token of its own. It also supplies the brackets that Ruby lets one leave out: `name 'x'` comes
// as IDENTIFIER ARGUMENTS_BEGIN STRING ARGUMENTS_END. So one token decides every choice here, and
// the generated parser never predicts. Keep it so: prediction is slow, above all when cold.
//
// Operators form flat lists, and get their precedence when the syntax tree is built. The tree is
// built from the labels alone.

parser grammar PbcParser;

tokens {
  // A line end that ends a statement, or `;`.
  NEWLINE,

  // Names. LOCAL is a variable in scope. METHOD_NAME follows a dot, `def` or `alias`.
  IDENTIFIER, LOCAL, CONSTANT, METHOD_NAME, LABEL,
  INSTANCE_VARIABLE, CLASS_VARIABLE, GLOBAL_VARIABLE,

  // Literals in one piece. `%w[a b]` comes as an array of them.
  NUMBER, STRING, SYMBOL, NIL_VALUE, TRUE_VALUE, FALSE_VALUE, SELF, FILE_NAME,

  // Literals in parts.
  STRING_BEGIN, SYMBOL_BEGIN, REGEXP_BEGIN, BACKTICK_BEGIN, LABEL_BEGIN, LITERAL_END,
  TEXT, HOLE, INTERPOLATION_BEGIN, INTERPOLATION_END,

  // Brackets. A block is in braces or between `do` and `end`.
  GROUP_BEGIN, GROUP_END, ARGUMENTS_BEGIN, ARGUMENTS_END, PARAMETERS_BEGIN, PARAMETERS_END,
  ARRAY_BEGIN, ARRAY_END, INDEX_BEGIN, INDEX_END, HASH_BEGIN, HASH_END, BLOCK_BEGIN, BLOCK_END,

  // Operators. MULTIPLE_ASSIGN is the `=` of `a, b = c`, RESCUE_VALUE the `rescue` of
  // `a = b rescue c`, and CAPTURE a variable that `/(?<name>.)/ =~ text` sets.
  PREFIX, SPLAT, BARE_SPLAT, DOUBLE_SPLAT, BLOCK_PASS, BINARY, RANGE, QUESTION, COLON,
  ASSIGN, OPERATOR_ASSIGN, MULTIPLE_ASSIGN, RESCUE_VALUE, CAPTURE,

  // Punctuation. DOT is also `&.`, and ROOT is the `::` of `::Name`.
  COMMA, SEMICOLON, ARROW, DOT, SCOPE, ROOT, LAMBDA,

  // Keywords. IF is also `unless`, WHILE `until`, CLASS `module`, and THEN the `do` of a loop.
  // MODIFIER follows a statement, and TEST is `defined?` or `not` with a parenthesis right after.
  IF, ELSIF, ELSE, THEN, CASE, WHEN, WHILE, FOR, IN, BEGIN, RESCUE, ENSURE, END,
  DEF, CLASS, SINGLETON_CLASS, INHERITS, ALIAS, SUPER, YIELD, JUMP, AND_OR, MODIFIER, TEST,
  REFUSED_WORD,

  // Where the lexer met a mistake. No rule takes it.
  MISTAKE
}

// Statements.

// A file is parsed a line at a time, so that only one statement's contexts are in memory.
line
  : content=statement? (NEWLINE | EOF)
  ;

body
  : statements+=statement? (NEWLINE statements+=statement?)*
  ;

guardedBody
  : main=body rescues+=rescueClause* (elseWord=ELSE otherwise=body)? (ENSURE cleanup=body)?
  ;

rescueClause
  : RESCUE classes=expressions? (ARROW target=term)? then handler=body
  ;

statement
  : first=clause (joints+=(AND_OR | MODIFIER) rest+=clause)*
  ;

// More than one expression makes sense only in an assignment: `a = 1, 2` or `a, b = c`.
clause
  : first=expression (COMMA rest+=expression)* (MULTIPLE_ASSIGN values=expressions)?
  ;

// Expressions.

expressions
  : items+=expression (COMMA items+=expression)*
  ;

expression
  : first=term links+=link*
  ;

link
  : op=(BINARY | ASSIGN | OPERATOR_ASSIGN | RESCUE_VALUE) captures+=CAPTURE* right=term
  | op=RANGE right=term?
  | op=QUESTION middle=expression COLON right=term
  ;

term
  : prefixes+=(PREFIX | SPLAT)*
    ( atom=( LOCAL | INSTANCE_VARIABLE | CLASS_VARIABLE | GLOBAL_VARIABLE | BARE_SPLAT
           | NUMBER | STRING | SYMBOL | NIL_VALUE | TRUE_VALUE | FALSE_VALUE | SELF | FILE_NAME )
    | root=ROOT atom=CONSTANT
    | named=call
    | quoted=literal
    | listed=collection
    | nested=compound
    )
    suffixes+=suffix*
  ;

call
  : name=(IDENTIFIER | CONSTANT | SUPER | YIELD | JUMP | REFUSED_WORD)
    passed=arguments? attached=block?
  ;

suffix
  : (DOT | SCOPE) (name=(METHOD_NAME | CONSTANT) passed=arguments? | passed=arguments)
    attached=block?
  | INDEX_BEGIN (items+=argument (COMMA items+=argument)*)? INDEX_END attached=block?
  ;

arguments
  : ARGUMENTS_BEGIN (items+=argument (COMMA items+=argument)*)? ARGUMENTS_END
  ;

argument
  : value=expression (ARROW mapped=expression)?
  | LABEL mapped=expression?
  | LABEL_BEGIN parts+=part* colon=LITERAL_END mapped=expression
  | (DOUBLE_SPLAT | BLOCK_PASS) value=expression
  ;

collection
  : ARRAY_BEGIN (items+=argument (COMMA items+=argument)*)? ARRAY_END
  | HASH_BEGIN (items+=argument (COMMA items+=argument)*)? HASH_END
  ;

literal
  : (STRING_BEGIN | SYMBOL_BEGIN | REGEXP_BEGIN | BACKTICK_BEGIN) parts+=part* LITERAL_END
  ;

part
  : TEXT
  | HOLE
  | INTERPOLATION_BEGIN code=body INTERPOLATION_END
  ;

// Blocks and parameters.

block
  : BLOCK_BEGIN taken=parameters? code=guardedBody BLOCK_END
  ;

parameters
  : PARAMETERS_BEGIN (items+=parameter (COMMA items+=parameter)*)?
    (SEMICOLON LOCAL (COMMA LOCAL)*)? PARAMETERS_END
  ;

parameter
  : name=LOCAL (ASSIGN fallback=expression)?
  | name=LABEL fallback=expression?
  | (SPLAT | DOUBLE_SPLAT | BLOCK_PASS) (name=LOCAL | none=NIL_VALUE)?
  | nested=parameters
  ;

// Control flow and definitions.

compound
  : TEST? GROUP_BEGIN grouped=body GROUP_END
  | BEGIN guarded=guardedBody END
  | LAMBDA taken=parameters? attached=block
  | ALIAS newName=METHOD_NAME oldName=METHOD_NAME
  | asIf=ifExpression
  | asCase=caseExpression
  | asLoop=loop
  | asMethod=methodDefinition
  | asClass=classDefinition
  ;

then
  : THEN
  | NEWLINE THEN?
  ;

ifExpression
  : IF branches+=branch (elsifs+=ELSIF branches+=branch)* (ELSE otherwise=body)? END
  ;

branch
  : condition=statement then code=body
  ;

caseExpression
  : CASE subject=statement? NEWLINE? whens+=whenClause+ (ELSE otherwise=body)? END
  ;

whenClause
  : WHEN tests=expressions then code=body
  ;

loop
  : (WHILE | FOR targets=expressions IN) head=branch END
  ;

methodDefinition
  : DEF (owner=(SELF | LOCAL | IDENTIFIER | CONSTANT | INSTANCE_VARIABLE | GLOBAL_VARIABLE) DOT)?
    name=METHOD_NAME taken=parameters? (ASSIGN value=expression | code=guardedBody) END
  ;

classDefinition
  : ( CLASS top=ROOT? path+=CONSTANT (SCOPE path+=CONSTANT)* (INHERITS base=expression NEWLINE)?
    | SINGLETON_CLASS owner=expression NEWLINE
    )
    code=guardedBody END
  ;
