#include "lab/guard.h"

#include "base/basics.h"
#include "lab/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct rewriter {
    const char *kernel;
    FILE *out;
    hp_span heading; /* of the present function */
    int depth;       /* of braces */
    long file, line; /* the student's file, and its last line so far */
} rewriter;

/* ---- Where in the source. ".loc 2 23 5" says that what follows is line 23 of file 2. ---- */

static long file_of_kernel(const char *ptx) {
    const char *entry = strstr(ptx, ".entry");
    const char *place = entry ? strstr(entry, ".loc\t") : NULL;
    return place ? strtol(place + strlen(".loc"), NULL, 10) : 0;
}

static void note_place(rewriter *to, const char *numbers) {
    char *rest = NULL;
    const long file = strtol(numbers, &rest, 10);
    const long line = strtol(rest, NULL, 10);
    if (file == to->file && line > 0)
        to->line = line;
}

/* ---- The checks ---- */

static void declare(const rewriter *to, const hp_ptx_variable *variable) {
    if (variable->bytes == 0) /* extern __shared__, for which the launch leaves no room */
        return;
    fprintf(to->out, "cvta.%s.u64 %%hp_address, %.*s;\n", variable->space, HP_SPAN(variable->name));
    fprintf(to->out, "call hp_guard_declare, (%%hp_address, %zu, %ld);\n", variable->bytes,
            to->line);
}

/* The checks take generic addresses. Those of the small memories start as 32-bit offsets. */
static void check_access(const rewriter *to, const hp_ptx_statement *statement) {
    const char *space = hp_ptx_space(statement->opcode);
    hp_ptx_address address;
    if ((space && strcmp(space, "param") == 0) || !hp_ptx_read_address(statement, &address))
        return;
    const bool is_offset = space && strcmp(space, "global") != 0;
    const bool writes = *statement->opcode.start != 'l';
    fprintf(to->out, "%s %%hp_address, %.*s;\n",
            is_offset && *address.base.start == '%' ? "cvt.u64.u32" : "mov.u64",
            HP_SPAN(address.base));
    fprintf(to->out, "add.s64 %%hp_address, %%hp_address, %ld;\n", address.offset);
    if (is_offset)
        fputs("and.b64 %hp_address, %hp_address, 0xffffffff;\n", to->out);
    if (space)
        fprintf(to->out, "cvta.%s.u64 %%hp_address, %%hp_address;\n", space);
    fprintf(to->out, "%.*s call hp_guard_access, (%%hp_address, %zu, %d, %ld);\n",
            HP_SPAN(statement->predicate), hp_ptx_bytes(statement->opcode), writes, to->line);
}

/* A lane that is not in the mask of its own shuffle or vote is an illegal instruction. */
static void check_mask(const rewriter *to, const hp_ptx_statement *statement) {
    if (hp_ptx_has(statement->opcode, "sync"))
        fprintf(to->out, "%.*s call hp_guard_mask, (%.*s, %ld);\n", HP_SPAN(statement->predicate),
                HP_SPAN(hp_ptx_last_operand(statement)), to->line);
}

/* Every loop has a branch. The clock is slow to read, so only one branch in 256 looks at it. */
static void check_time(const rewriter *to, const hp_ptx_statement *statement) {
    (void)statement;
    fprintf(to->out,
            "add.u32 %%hp_laps, %%hp_laps, 1;\n"
            "and.b32 %%hp_laps, %%hp_laps, 255;\n"
            "setp.eq.u32 %%hp_due, %%hp_laps, 0;\n"
            "@%%hp_due call hp_guard_time, (%ld);\n",
            to->line);
}

static void check_trap(const rewriter *to, const hp_ptx_statement *statement) {
    fprintf(to->out, "%.*s call hp_guard_trap, (%ld);\n", HP_SPAN(statement->predicate), to->line);
}

/* An address within the kernel's parameters, which are at most 4 KiB, is handed to a function. */
static void declare_parameters(const rewriter *to, const hp_ptx_statement *statement) {
    if (hp_span_is(statement->opcode, "cvta.param.u64"))
        fprintf(to->out,
                "cvta.param.u64 %%hp_address, %.*s;\n"
                "call hp_guard_declare, (%%hp_address, 4096, %ld);\n",
                HP_SPAN(hp_ptx_last_operand(statement)), to->line);
}

static void check_instruction(const rewriter *to, const hp_ptx_statement *statement) {
    static const struct {
        const char *opcode;
        void (*check)(const rewriter *, const hp_ptx_statement *);
    } checks[] = {{"ld", check_access},   {"ldu", check_access}, {"st", check_access},
                  {"atom", check_access}, {"red", check_access}, {"shfl", check_mask},
                  {"vote", check_mask},   {"match", check_mask}, {"redux", check_mask},
                  {"warp", check_mask},   {"bra", check_time},   {"brx", check_time},
                  {"trap", check_trap},   {"brkpt", check_trap}, {"cvta", declare_parameters}};
    for (size_t i = 0; i < HP_COUNT(checks); i++)
        if (hp_ptx_has(statement->opcode, checks[i].opcode))
            checks[i].check(to, statement);
}

/* ---- Functions ---- */

static void declare_globals(const rewriter *to) {
    hp_ptx_statement statement;
    hp_ptx_variable variable;
    int depth = 0;
    for (const char *at = to->kernel; hp_ptx_next(&at, &statement) && at < to->heading.start;) {
        depth += hp_span_is(statement.whole, "{") - hp_span_is(statement.whole, "}");
        if (depth == 0 && hp_ptx_read_variable(&statement, &variable))
            declare(to, &variable);
    }
}

/* The checks need registers, and a block of 1024 threads has only 64 for each. */
static void open_function(rewriter *to) {
    const bool is_kernel = hp_ptx_has(to->heading, "entry");
    if (is_kernel && !hp_ptx_has(to->heading, "maxnreg"))
        fputs(".maxnreg 64\n", to->out);
    fputs("{\n"
          ".reg .b64 %hp_address;\n"
          ".reg .b32 %hp_laps;\n"
          ".reg .pred %hp_due;\n"
          "mov.u32 %hp_laps, 0;\n",
          to->out);
    if (is_kernel)
        declare_globals(to);
}

static bool is_present_function(const rewriter *to, hp_span name) {
    const char *found =
        memmem(to->heading.start, (size_t)to->heading.length, name.start, (size_t)name.length);
    return found && found[-1] == ' ' && found[name.length] == '(';
}

static hp_status copy_call(const rewriter *to, hp_span call, hp_span callee, hp_error *error) {
    const char *refusal = hp_span_is(callee, "malloc")      ? "allocates memory"
                          : is_present_function(to, callee) ? "is in a function that calls itself"
                                                            : NULL;
    if (refusal)
        return hp_fail(error, HP_BAD_INPUT, "line %ld %s", to->line, refusal);
    const char *stand_in = hp_span_is(callee, "vprintf")        ? "hp_guard_print"
                           : hp_span_is(callee, "__assertfail") ? "hp_guard_assert"
                                                                : NULL;
    const int before = stand_in ? (int)(callee.start - call.start) : call.length;
    const int after = stand_in ? before + callee.length : call.length;
    fprintf(to->out, "%.*s%s%.*s\n", before, call.start, stand_in ? stand_in : "",
            call.length - after, call.start + after);
    return HP_OK;
}

static hp_status rewrite(rewriter *to, const hp_ptx_statement *statement, hp_error *error) {
    hp_span callee;
    hp_ptx_variable variable;
    if (hp_ptx_read_callee(statement, &callee))
        return copy_call(to, statement->whole, callee, error);
    if (hp_span_is(statement->whole, "{") && to->depth++ == 0) {
        open_function(to);
        return HP_OK;
    }
    if (to->depth == 0)
        to->heading = statement->whole;
    else if (hp_span_is(statement->whole, "}"))
        to->depth--;
    else if (hp_span_is(statement->opcode, ".loc"))
        note_place(to, statement->operands.start);
    else
        check_instruction(to, statement);
    fprintf(to->out, "%.*s\n", HP_SPAN(statement->whole));
    if (to->depth > 0 && hp_ptx_read_variable(statement, &variable))
        declare(to, &variable);
    return HP_OK;
}

hp_status hp_guard_kernel(const char *kernel, const char *checks, char **guarded, hp_error *error) {
    size_t size = 0;
    rewriter to = {.kernel = kernel,
                   .heading = {kernel, 0},
                   .out = open_memstream(guarded, &size),
                   .file = file_of_kernel(kernel)};
    if (!to.out)
        return hp_fail_memory(error);
    fputs(checks, to.out);

    hp_status status = HP_OK;
    hp_ptx_statement statement;
    bool past_preamble = false; /* which names the target, as that of `checks` has done */
    for (const char *at = kernel; !status && hp_ptx_next(&at, &statement);) {
        if (past_preamble)
            status = rewrite(&to, &statement, error);
        past_preamble |= hp_span_is(statement.opcode, ".address_size");
    }
    return fclose(to.out) == 0 || status ? status : hp_fail_memory(error);
}
