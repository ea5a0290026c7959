/* Prints docs/internals/opcodes.md from the rows of opcodes.def. */
#include <stdio.h>
#include <string.h>

static const char opening[] =
    "# Opcodes\n"
    "\n"
    "<!-- Made from bytecode/opcodes.def by `./dev opcodes`. Change the rows, not this page. -->\n"
    "\n"
    "This page lists the instructions of pdlvm's [bytecode](bytecode.md). An instruction is its\n"
    "number and then its fields, in the order given here. `pdlvm disasm` shows the outputs first:\n"
    "\n"
    "```text\n"
    "op1 = check_producer op0, 1, \"t.const\" else @8\n"
    "```\n"
    "\n"
    "Here `out` is `op1`, `op` is `op0`, `index` is 1, `name` is `\"t.const\"`, and\n"
    "`otherwise` is instruction 8. What an instruction \"gives\" goes to `out`. Reading from\n"
    "null gives null, and a check of null fails unless its row says otherwise.\n"
    "\n"
    "| Field | Holds |\n"
    "| --- | --- |\n"
    "| in, out | a register that is read, or written |\n"
    "| constant, native | an index in the pool of constants; that of a native holds its name |\n"
    "| number | a number |\n"
    "| rule, function | an index in the table of rules, or of functions |\n"
    "| target | a later instruction |\n"
    "| list, pairs | a count, and then one field, or two, that many times |\n"
    "\n"
    "Parentheses give the kinds that a field allows. *Single* is any kind that is not a range.\n"
    "*Same*, *element* and *range* are relative to the kind of the first register.\n"
    "\n"
    "| Flag | The instruction |\n"
    "| --- | --- |\n"
    "| pure | only computes its output |\n"
    "| ends | never falls through |\n"
    "| matches | is for the matcher only |\n"
    "| rewrites | may change the IR, so it is not for the matcher or a constraint |\n"
    "| rejects null | goes to `otherwise` if its first input is null |\n"
    "| opens loop, closes loop | starts or ends a loop; these pairs nest |\n"
    "| in loop | is valid within a loop only |\n";

/* Prints an expression such as `VALUE | VALUES` as words. A 0 prints nothing. */
static void print_set(const char *before, const char *set, const char *between) {
    if (strcmp(set, "0") == 0)
        return;
    printf("%s", before);
    for (const char *at = set; *at; at++)
        if (*at == '|')
            printf("%s", between);
        else if (*at != ' ')
            putchar(*at == '_' ? ' ' : *at - 'A' + 'a');
}

typedef struct {
    const char *separator;
    const char *list; /* the name of the list whose items come next, or NULL */
} cell;

static void print_field(cell *self, const char *name, const char *role, const char *kinds) {
    printf("%s", self->separator);
    if (!self->list || strcmp(self->list, name) != 0)
        printf("`%s`: ", name);
    print_set("", role + strlen("FIELD_"), "");
    if (strcmp(kinds, "0") != 0) {
        print_set(" (", kinds, " or ");
        putchar(')');
    }
    self->separator = self->list ? " and " : "<br>";
}

int main(void) {
    cell fields;
    printf("%s", opening);
#define SECTION(title, introduction)                                            \
    printf("\n## %s\n\n%s\n\n| Number | Mnemonic | Fields | Effect | Flags |\n" \
           "| --- | --- | --- | --- | --- |\n",                                 \
           title, introduction);
#define FIELD(name, role, kinds) print_field(&fields, #name, #role, #kinds);
#define REPEAT(name, role, items)            \
    print_field(&fields, #name, #role, "0"); \
    fields = (cell){" of ", #name};          \
    items fields = (cell){"<br>", NULL};
#define OPCODE(NAME, mnemonic, number, flags, its_fields, effect) \
    printf("| %s | `%s` | ", #number, #mnemonic);                 \
    fields = (cell){"", NULL};                                    \
    its_fields printf(" | %s |", effect);                         \
    print_set(" ", #flags, ", ");                                 \
    printf(" |\n");
#include "bytecode/opcodes.def"
    return 0;
}
