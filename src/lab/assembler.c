#include "lab/assembler.h"

#include "lab/toolkit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct jit_link *linker;

enum { INPUT_PTX = 2 };

#define LINKER_CALLS(CALL)                                                                         \
    CALL(Create, linker *, uint32_t, const char *const *)                                          \
    CALL(Destroy, linker *)                                                                        \
    CALL(AddData, linker, int, const void *, size_t, const char *)                                 \
    CALL(Complete, linker)                                                                         \
    CALL(GetErrorLogSize, linker, size_t *)                                                        \
    CALL(GetErrorLog, linker, char *)                                                              \
    CALL(GetLinkedCubinSize, linker, size_t *)                                                     \
    CALL(GetLinkedCubin, linker, void *)

typedef struct linker_library {
#define DECLARE(name, ...) int (*(name))(__VA_ARGS__);
    LINKER_CALLS(DECLARE)
} linker_library;

/* Every release of a toolkit has the calls under the names of its first. */
static void *find_call(void *library, const char *name, int major) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "__nvJitLink%s_%d_0", name, major);
    return dlsym(library, symbol);
}

static bool open_linker(int major, linker_library *jit) {
    void *library = hp_toolkit_open("nvJitLink", major);
    bool found = library != NULL;
#define FIND(name, ...) found = found && (*(void **)&jit->name = find_call(library, #name, major));
    LINKER_CALLS(FIND)
    return found;
}

static hp_status fail_to_assemble(const linker_library *jit, linker job, hp_error *error) {
    size_t size = 0;
    jit->GetErrorLogSize(job, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return hp_fail_memory(error);
    jit->GetErrorLog(job, log);
    hp_error_set(error, HP_MISSING, "nvJitLink, which must be as new as NVRTC, failed: %.*s",
                 (int)strcspn(log, "\n"), log);
    free(log);
    return HP_MISSING;
}

static hp_status assemble(const linker_library *jit, linker job, const char *ptx,
                          hp_kernel_code *code, hp_error *error) {
    if (jit->AddData(job, INPUT_PTX, ptx, strlen(ptx) + 1, "guarded") || jit->Complete(job) ||
        jit->GetLinkedCubinSize(job, &code->size))
        return fail_to_assemble(jit, job, error);
    code->bytes = malloc(code->size);
    if (!code->bytes)
        return hp_fail_memory(error);
    jit->GetLinkedCubin(job, code->bytes);
    return HP_OK;
}

hp_status hp_assemble(const char *ptx, int major, int architecture, hp_kernel_code *code,
                      hp_error *error) {
    linker_library jit;
    if (!open_linker(major, &jit))
        return hp_fail(
            error, HP_MISSING,
            "compiling a kernel needs nvJitLink (libnvJitLink.so.%d), " HP_TOOLKIT_ADVICE, major);
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d", architecture);
    const char *const options[] = {target};
    linker job = NULL;
    if (jit.Create(&job, HP_COUNT(options), options))
        return hp_fail(error, HP_MISSING, "nvJitLink cannot make code for sm_%d", architecture);
    const hp_status status = assemble(&jit, job, ptx, code, error);
    jit.Destroy(&job);
    return status;
}
