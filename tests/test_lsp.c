/* pdlvm lsp, through its protocol. In the JSON here, ' stands for a double quote and ` for ', and
 * DIR/ for the URI of the test's folder. */
#include "builtins/builtins.h"
#include "support/shell.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    FILE *to, *from;
    pid_t child;
    buffer folder, last;
} client;

static void send_bytes(client *self, const char *bytes) {
    fputs(bytes, self->to);
    fflush(self->to);
}

static __attribute__((format(printf, 2, 3))) void send_json(client *self, const char *format, ...) {
    char *written;
    size_t size;
    FILE *stream = open_memstream(&written, &size);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    buffer json = {0};
    for (const char *at = written; *at; at++) {
        bool is_folder = strncmp(at, "DIR/", strlen("DIR/")) == 0;
        if (is_folder)
            buffer_add(&json, "%s", self->folder.data);
        else
            buffer_write(*at == '\'' ? "\"" : at, 1, &json);
        at += is_folder ? strlen("DIR") - 1 : 0;
    }
    fprintf(self->to, "Content-Length: %zu\r\n\r\n", json.size);
    send_bytes(self, json.data);
    buffer_clear(&json);
    free(written);
}

static const char *receive(client *self) {
    char header[64] = "";
    assert_non_null(fgets(header, sizeof header, self->from));
    size_t size = strtoul(header + strlen("Content-Length: "), NULL, 10);
    assert_string_equal(fgets(header, sizeof header, self->from), "\r\n");
    char *json = calloc(size + 1, 1);
    assert_int_equal(fread(json, 1, size, self->from), size);
    buffer_clear(&self->last);
    for (const char *at = json; *at; at++) {
        bool is_folder = *at == 'f' && strncmp(at, self->folder.data, self->folder.size) == 0;
        buffer_write(is_folder     ? "DIR"
                     : *at == '"'  ? "'"
                     : *at == '\'' ? "`"
                                   : at,
                     is_folder ? 3 : 1, &self->last);
        at += is_folder ? self->folder.size - 1 : 0;
    }
    free(json);
    return self->last.data;
}

/* Skips other messages, since a busy machine may have the server publish more often. */
static const char *await(client *self, const char *part) {
    while (!strstr(receive(self), part))
        ;
    return self->last.data;
}

/* The alarm ends a server that never says what is awaited, and so the wait. */
static client launch(shell *sh, const char *options) {
    client self = {0};
    buffer command = {0};
    const char *program = assert_runs(sh, "command -v pdlvm");
    buffer_add(&command, "exec '%.*s' lsp %s 2>errors", (int)strcspn(program, "\n"), program,
               options);
    buffer_add(&self.folder, "file://%s", assert_runs(sh, "pwd -P"));
    self.folder.data[--self.folder.size] = '\0';
    int in[2], out[2];
    assert_int_equal(pipe(in) | pipe(out), 0);
    self.child = fork();
    if (!self.child) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        close(in[1]);
        alarm(120);
        execl("/bin/sh", "sh", "-c", command.data, (char *)NULL);
        _exit(1);
    }
    close(in[0]);
    close(out[1]);
    self.to = fdopen(in[1], "w");
    self.from = fdopen(out[0], "r");
    buffer_clear(&command);
    return self;
}

static client start_with(shell *sh, const char *options, const char *capabilities) {
    client self = launch(sh, options);
    send_json(&self,
              "{'id':0,'method':'initialize','params':{'capabilities':{'textDocument':{%s}}}}",
              capabilities);
    assert_contains(receive(&self), "'hoverProvider':true");
    send_json(&self, "{'method':'initialized','params':{}}");
    return self;
}

static client start(shell *sh) {
    return start_with(sh, "--stdio", "");
}

static int await_exit(client *self) {
    int status;
    fclose(self->to);
    while (fgetc(self->from) != EOF)
        ;
    waitpid(self->child, &status, 0);
    fclose(self->from);
    buffer_clear(&self->folder);
    buffer_clear(&self->last);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void finish(client *self) {
    send_json(self, "{'id':'end','method':'shutdown'}");
    await(self, "{'id':'end','result':null");
    send_json(self, "{'method':'exit'}");
    assert_int_equal(await_exit(self), 0);
}

static void open_text(client *self, const char *uri, const char *text) {
    send_json(self,
              "{'method':'textDocument/didOpen','params':{'textDocument':"
              "{'uri':'%s','languageId':'pdll','version':1,'text':'%s'}}}",
              uri, text);
}

#define SPAN(line, start, end_line, end)                                                  \
    "'range':{'start':{'line':" #line ",'character':" #start "},'end':{'line':" #end_line \
    ",'character':" #end "}}"
#define RANGE(line, start, end) SPAN(line, start, line, end)

static void change(client *self, const char *uri, int version, const char *changes) {
    send_json(self,
              "{'method':'textDocument/didChange','params':{'textDocument':"
              "{'uri':'%s','version':%d},'contentChanges':[%s]}}",
              uri, version, changes);
}

static const char *ask_with(client *self, const char *method, const char *uri, int line,
                            int character, const char *context) {
    send_json(self,
              "{'id':7,'method':'textDocument/%s','params':{'textDocument':{'uri':'%s'},"
              "'position':{'line':%d,'character':%d},'context':{%s}}}",
              method, uri, line, character, context);
    return await(self, "{'id':7,");
}

static const char *ask(client *self, const char *method, const char *uri, int line, int character) {
    return ask_with(self, method, uri, line, character, "");
}

static void diagnostics_follow_the_edits(void **state) {
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll", "Pattern => erase rot.x;\\nPattern => erase op<arith.adi>;");
    assert_contains(
        await(&editor, RANGE(1, 20, 29) ",'severity':2"),
        "'version':1,'diagnostics':[{" RANGE(0, 17, 20) ",'severity':1,'source':'pdlvm',"
                                                        "'message':'unknown name `rot`");
    change(&editor, "DIR/a.pdll", 2,
           "{" RANGE(0, 17, 22) ",'text':'op<t.a>'},{" RANGE(1, 27, 27) ",'text':'d'}");
    await(&editor, "'version':2,'diagnostics':[]");
    change(&editor, "DIR/a.pdll", 3, "{'text':'Parameter a;\\nParameter a;'}");
    await(&editor, "already defined','relatedInformation':[{'location':{'uri':'DIR/a.pdll'," RANGE(
                       0, 10, 11) "},'message':'the first definition is here'}]");
    send_json(&editor,
              "{'method':'textDocument/didClose','params':{'textDocument':{'uri':'DIR/a.pdll'}}}");
    await(&editor, "{'uri':'DIR/a.pdll','diagnostics':[]}");
    finish(&editor);
}

static void included_files_count_as_they_are_in_the_editor(void **state) {
    assert_runs(*state, "mkdir 'my lib'");
    shell_write("my lib/é.pdll", "\nConstraint Old(o: Op) => o == nil;");
    client editor = start_with(*state, "-I 'my lib'", "");
    open_text(&editor, "DIR/a.pdll", "#include \\'é.pdll\\'\\nPattern => erase _: New;");
    assert_contains(
        await(&editor, "unknown constraint `New`"),
        RANGE(0, 9, 17) ",'severity':1,'source':'pdlvm','message':'é.pdll:2: unknown name `nil`");
    assert_contains(editor.last.data, "{'uri':'DIR/my%20lib/%C3%A9.pdll'," RANGE(1, 30, 33));
    const char *spelt_otherwise = "DIR/my%20lib/../my%20%6cib/%c3%a9.pdll";
    open_text(&editor, spelt_otherwise, "// Any op.\\n\\tConstraint New(o: Op) {}");
    await(&editor, "{'uri':'DIR/a.pdll','version':1,'diagnostics':[]}");
    assert_contains(ask(&editor, "definition", "DIR/a.pdll", 1, 21),
                    "%c3%a9.pdll'," RANGE(1, 12, 15));
    assert_contains(ask(&editor, "hover", "DIR/a.pdll", 1, 23),
                    "'Constraint New(o: Op)\\n\\nAny op.'");
    send_json(&editor, "{'method':'textDocument/didClose','params':{'textDocument':{'uri':'%s'}}}",
              spelt_otherwise);
    await(&editor, "unknown constraint `New`");
    shell_write("my lib/é.pdll", "Constraint New(o: Op) {}");
    send_json(&editor, "{'method':'workspace/didChangeWatchedFiles','params':{'changes':[]}}");
    await(&editor, "{'uri':'DIR/a.pdll','version':1,'diagnostics':[]}");
    finish(&editor);
}

static void a_file_that_includes_itself_has_one_error(void **state) {
    shell_write("a.pdll", "");
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll", "Parameter p;\\n#include \\'./a.pdll\\'");
    await(&editor, "'diagnostics':[{" RANGE(1, 9, 19));
    assert_contains(editor.last.data, "includes itself','relatedInformation':[]}]");
    finish(&editor);
}

static void positions_count_in_utf16(void **state) {
    client editor = start(*state);
    open_text(
        &editor, "untitled:Untitled-1",
        "\\ufeffConstraint C() => (\\'\\ud83d\\ude00é\\', a);\\r\\n"
        "Constraint D(x: Attr) => (\\'😀\\', x, b);\\rConstraint E() => (\\'\\ud83d\xff\\', c);");
    await(&editor, "unknown name `c`");
    assert_contains(editor.last.data, "[{" RANGE(0, 27, 28));
    assert_contains(editor.last.data, RANGE(1, 35, 36));
    assert_contains(editor.last.data, RANGE(2, 25, 26));
    assert_contains(ask(&editor, "hover", "untitled:Untitled-1", 1, 32),
                    "'x: Attr'}," RANGE(1, 32, 33));
    assert_contains(ask(&editor, "hover", "untitled:Untitled-1", 0, 12), RANGE(0, 12, 13));
    change(&editor, "untitled:Untitled-1", 2,
           "{" RANGE(0, 27, 28) ",'text':'1'},{" RANGE(1, 35, 999) ",'text':'2);'},{" SPAN(
               2, 0, 9, 0) ",'text':''}");
    await(&editor, "'version':2,'diagnostics':[]");
    finish(&editor);
}

static void completion_replaces_what_is_typed(void **state) {
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll",
              "Pattern {\\n  op<arith.cm> {};\\n  op<arith.cmpi> {predicate = \\'s\\'};");
    assert_contains(ask(&editor, "completion", "DIR/a.pdll", 1, 13),
                    "'textEdit':{" RANGE(1, 5, 13) ",'newText':'arith.cmpi'}");
    assert_contains(ask(&editor, "completion", "DIR/a.pdll", 2, 32),
                    "'textEdit':{" RANGE(2, 31, 32) ",'newText':'sgt'}");
    assert_contains(ask_with(&editor, "completion", "DIR/a.pdll", 2, 18, "'triggerKind':2"),
                    "'label':'predicate'");
    assert_contains(ask_with(&editor, "completion", "DIR/a.pdll", 0, 9, "'triggerKind':2"),
                    "'items':[]");
    assert_contains(ask(&editor, "completion", "DIR/a.pdll", 0, 9), "'label':'let'");
    finish(&editor);
}

static void every_builtin_has_the_words_of_the_manual(void **state) {
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll", "Rewrite R() { ");
    const char *items = ask(&editor, "completion", "DIR/a.pdll", 0, 14);
    for (const builtin *const *table = builtin_tables; *table; table++)
        for (const builtin *each = *table; each->name; each++) {
            char call[64];
            snprintf(call, sizeof call, "`%s(", each->name);
            if (!each->name[strspn(each->name, "abcdefghijklmnopqrstuvwxyz_0123456789")] &&
                !strstr(items, call))
                fail_msg("no row of the manual has %s", each->name);
        }
    assert_contains(items,
                    "'Constraint dim(Type, Attr) -> Attr\\n\\n`dim(type, index)`: The size of");
    assert_null(strstr(items, "]("));
    finish(&editor);
}

static void a_comment_stays_text_in_markdown(void **state) {
    client editor = start_with(*state, "", "'hover':{'contentFormat':['markdown']}");
    open_text(&editor, "DIR/a.pdll", "// <b>a*b</b> is `op<a.b>`\\nConstraint C() {}");
    assert_contains(ask(&editor, "hover", "DIR/a.pdll", 1, 11),
                    "{'kind':'markdown','value':'```pdll\\nConstraint C()\\n```\\n\\n"
                    "\\\\<b\\\\>a\\\\*b\\\\</b\\\\> is `op<a.b>`'}");
    assert_contains(ask(&editor, "hover", "DIR/a.pdll", 0, 4), "'result':null");
    finish(&editor);
}

static void references_are_those_of_one_definition(void **state) {
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll",
              "Constraint A(x: Attr) => x == x;\\nConstraint B(x: Attr) => x;");
    assert_contains(
        ask_with(&editor, "references", "DIR/a.pdll", 0, 25, "'includeDeclaration':false"),
        "'result':[{'uri':'DIR/a.pdll'," RANGE(0, 25, 26) "},{'uri':'DIR/a.pdll'," RANGE(0, 30,
                                                                                         31) "}]");
    assert_contains(ask(&editor, "references", "DIR/a.pdll", 0, 25),
                    "[{'uri':'DIR/a.pdll'," RANGE(0, 13, 14));
    finish(&editor);
}

static void the_outline_is_nested_for_clients_that_can_show_that(void **state) {
    const char *text = "Parameter n;\\nPhase one {\\n  Pattern => erase op<t.a>;\\n}";
    client editor =
        start_with(*state, "", "'documentSymbol':{'hierarchicalDocumentSymbolSupport':true}");
    open_text(&editor, "DIR/a.pdll", text);
    assert_contains(ask(&editor, "documentSymbol", "DIR/a.pdll", 0, 0),
                    "'children':[]},{'name':'one','kind':2,'detail':'Phase one'," SPAN(1, 0, 3, 1));
    assert_contains(editor.last.data, "'children':[{'name':'Pattern => erase op<t.a>','kind':5");
    finish(&editor);
    editor = start(*state);
    open_text(&editor, "DIR/a.pdll", text);
    assert_contains(ask(&editor, "documentSymbol", "DIR/a.pdll", 0, 0),
                    "{'name':'n','kind':14,'location':{'uri':'DIR/a.pdll'," RANGE(0, 0, 12));
    finish(&editor);
}

static void it_takes_the_options_of_other_commands(void **state) {
    shell_write("my.dialect", "version 2;\nop my.neg { operand from; }");
    shell_write("prelude.pdll", "Constraint Given(o: Op) {}");
    assert_runs(*state, "cp \"$BUILD/test_natives.so\" .");
    client editor = start_with(
        *state, "--dialect my.dialect --prelude prelude.pdll --plugin test_natives.so", "");
    open_text(&editor, "DIR/a.pdll", "Constraint C() { Given(op<my.neg>); sing }");
    assert_contains(ask(&editor, "definition", "DIR/a.pdll", 0, 18),
                    "'DIR/prelude.pdll'," RANGE(0, 11, 16));
    assert_contains(ask(&editor, "definition", "DIR/a.pdll", 0, 28),
                    "'DIR/my.dialect'," RANGE(1, 3, 9));
    assert_contains(ask(&editor, "completion", "DIR/a.pdll", 0, 36),
                    "'label':'single_entity_constraint'");
    finish(&editor);
    assert_refused(*state, 1, "pdlvm lsp --dialect gone.dialect", "cannot read");
    assert_refused(*state, 2, "pdlvm lsp a.pdll", "lsp takes no file");
}

static void what_one_text_includes_does_not_stay(void **state) {
    shell_write("my.dialect", "version 2; op my.neg { operand from; }");
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll",
              "#include \\'my.dialect\\'\\nConstraint C() => op<my.neg>.from;");
    await(&editor, "'diagnostics':[]");
    change(&editor, "DIR/a.pdll", 2, "{" RANGE(0, 0, 0) ",'text':'//'}");
    await(&editor, "no definition of the op is known");
    finish(&editor);
}

static void pdl_and_dialect_files_get_diagnostics(void **state) {
    client editor = start(*state);
    open_text(&editor, "DIR/a.mlir", "pdl.pattern : benefit(x)");
    await(&editor, RANGE(0, 22, 23));
    assert_contains(ask(&editor, "hover", "DIR/a.mlir", 0, 2), "'result':null");
    open_text(&editor, "DIR/a.dialect", "version 2;\\nop my.a { operan x; }");
    await(&editor, RANGE(1, 10, 16));
    finish(&editor);
}

static void bad_messages_get_errors_and_spoil_nothing(void **state) {
    client editor = launch(*state, "");
    send_json(&editor, "{'id':1,'method':'shutdown'}");
    assert_contains(receive(&editor), "{'id':1,'error':{'code':-32002");
    send_json(&editor, "{'id':2,'method':'initialize'}");
    assert_contains(receive(&editor), "{'id':2,'result':{");
    static const struct {
        const char *message, *answer;
    } exchanges[] = {
        {"{'id':3,'method':", "{'id':null,'error':{'code':-32700"},
        {"[1]", "{'id':null,'error':{'code':-32600"},
        {"{'id':4,'method':5}", "{'id':4,'error':{'code':-32600"},
        {"{'id':5,'method':'initialize'}", "{'id':5,'error':{'code':-32600"},
        {"{'id':6,'method':'textDocument/rename'}", "{'id':6,'error':{'code':-32601"},
        {"{'id':7,'method':'textDocument/hover','params':3}", "{'id':7,'error':{'code':-32602"},
        {"{'id':8,'result':null}", NULL},
        {"{'method':'$/cancelRequest','params':{'id':6}}", NULL},
        {"{'method':'textDocument/didChange'}", NULL},
        {"{'method':'textDocument/didOpen','params':{'textDocument':{'uri':7}}}", NULL}};
    for (size_t i = 0; i < sizeof exchanges / sizeof *exchanges; i++) {
        send_json(&editor, "%s", exchanges[i].message);
        if (exchanges[i].answer)
            assert_contains(receive(&editor), exchanges[i].answer);
    }
    send_bytes(&editor, "noise\r\n\r\ncontent-length:2\nContent-Type: x\n\n{}left over");
    assert_contains(receive(&editor), "'code':-32600");
    send_bytes(&editor, "Content-Length: 99999999999999999999999\r\n\r\n");
    assert_contains(receive(&editor), "'code':-32700");
    open_text(&editor, "DIR/a.pdll", "\\u0000");
    await(&editor, "U+0000");
    change(&editor, "DIR/a.pdll", 2, "7,{'range':{},'text':''},{" RANGE(0, 1, 0) ",'text':''}");
    await(&editor, "'version':2");
    assert_contains(ask(&editor, "hover", "DIR/a.pdll", -1, 0), "'code':-32602");
    assert_contains(ask(&editor, "completion", "DIR/a.pdll", INT_MAX, INT_MAX), "'result':{");
    send_bytes(&editor, "Content-Length: 50\r\n\r\n{");
    assert_int_equal(await_exit(&editor), 1);
}

/* Checks of this file take long enough to give way to the messages that follow. */
static void no_edit_is_lost_when_a_check_gives_way(void **state) {
    buffer text = {0};
    for (int i = 0; i < 40000; i++)
        buffer_add(&text, "Pattern => erase op<t.a%d>(op<t.b>);\\n", i);
    client editor = start(*state);
    open_text(&editor, "DIR/a.pdll", text.data);
    for (int version = 2; version <= 200; version++)
        change(&editor, "DIR/a.pdll", version, "{" RANGE(0, 0, 0) ",'text':' '}");
    change(&editor, "DIR/a.pdll", 201, "{" RANGE(39999, 17, 17) ",'text':'?'}");
    assert_contains(ask(&editor, "hover", "DIR/a.pdll", 39998, 22), "op t.a39998");
    await(&editor, "'version':201,'diagnostics':[{" RANGE(39999, 17, 18));
    change(&editor, "DIR/a.pdll", 202, "{'text':''}");
    finish(&editor);
    buffer_clear(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(diagnostics_follow_the_edits),
        SHELL_TEST(included_files_count_as_they_are_in_the_editor),
        SHELL_TEST(a_file_that_includes_itself_has_one_error),
        SHELL_TEST(positions_count_in_utf16),
        SHELL_TEST(completion_replaces_what_is_typed),
        SHELL_TEST(every_builtin_has_the_words_of_the_manual),
        SHELL_TEST(a_comment_stays_text_in_markdown),
        SHELL_TEST(references_are_those_of_one_definition),
        SHELL_TEST(the_outline_is_nested_for_clients_that_can_show_that),
        SHELL_TEST(it_takes_the_options_of_other_commands),
        SHELL_TEST(what_one_text_includes_does_not_stay),
        SHELL_TEST(pdl_and_dialect_files_get_diagnostics),
        SHELL_TEST(bad_messages_get_errors_and_spoil_nothing),
        SHELL_TEST(no_edit_is_lost_when_a_check_gives_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
