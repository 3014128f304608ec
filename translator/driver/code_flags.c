#include "driver/code_flags.h"

#include <string.h>

#include "driver/files.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/words.h"

bool has_fast_math(const List *flags)
{
    /* Taking back any part of it takes back all of it, since kernels have only the one switch. */
    const char *choice =
        last_match(flags, "-ffast-math|-fno-fast-math|-fno-unsafe-math-optimizations|"
                          "-fno-finite-math-only|-fno-associative-math|-fno-reciprocal-math");
    return *choice ? is_word(choice, "-ffast-math") : is_word(last_match(flags, "-O*"), "-Ofast");
}

bool may_reassociate(const List *flags)
{
    const char *choice = last_match(flags, "-ffast-math|-fno-fast-math|-f*unsafe-math-optimizations|"
                                           "-f*associative-math");
    return *choice ? !starts_with(choice, "-fno-") : is_word(last_match(flags, "-O*"), "-Ofast");
}

bool may_be_interposed(const List *flags)
{
    return matches(last_match(flags, "-fpi[ce]|-fPI[CE]|-fno-pi[ce]|-fno-PI[CE]"), "-fpic|-fPIC") &&
           !starts_with(last_match(flags, "-f*semantic-interposition"), "-fno-");
}

bool may_ignore_errno(const List *flags)
{
    const char *choice = last_match(flags, "-ffast-math|-fno-fast-math|-f*math-errno");
    return *choice ? matches(choice, "-ffast-math|-fno-math-errno") : has_fast_math(flags);
}

ComplexRules complex_rules(const List *flags)
{
    if (is_word(last_match(flags, "-f*cx-fortran-rules"), "-fcx-fortran-rules"))
        return COMPLEX_FORTRAN_RULES;
    /* '-fno-fast-math' does not take this part back. */
    const char *choice = last_match(flags, "-f*cx-limited-range|-ffast-math|-fcx-method=*");
    if (is_word(choice, "-fcx-method=fortran"))
        return COMPLEX_FORTRAN_RULES;
    const bool is_limited =
        *choice ? !matches(choice, "-fno-*|-fcx-method=stdc") : is_word(last_match(flags, "-O*"), "-Ofast");
    return is_limited ? COMPLEX_LIMITED_RANGE : COMPLEX_FULL_RANGE;
}

bool has_wrapping_integers(const List *flags)
{
    return matches(last_match(flags, "-fwrapv|-fno-wrapv|-f*strict-overflow"),
                   "-fwrapv|-fno-strict-overflow");
}

bool has_debug_lines(const List *flags)
{
    const char *choice = last_match(flags, "-g|-g[0-3]|-ggdb*|-gdwarf|-gdwarf-[2-5]");
    return *choice && !ends_with(choice, "0");
}

List language_flags(const List *flags)
{
    List chosen = {0};
    FOR_EACH (const char, flag, *flags)
        if (matches(flag,
                    "-std=*|-ansi|-f*openmp|-f*openmp-simd|-f*short-enums|-f*short-wchar|-f*signed-char|"
                    "-f*signed-bitfields|-f*pack-struct*|-f*single-precision-constant|-f*ms-extensions|"
                    "-f*plan9-extensions|-f*gnu89-inline|-fasm|-fno-asm|-fexec-charset=*|-m*ms-bitfields|"
                    "-f*openacc|-fgp-marks=*|-mlong-double-*|-m32|-mx32|-m64|-fsso-struct=*"))
            list_append(&chosen, flag);
    return chosen;
}

List gcc_flags(const List *flags)
{
    List chosen = {0};
    Options ours = {0};
    FOR_EACH (const char, flag, *flags)
        if (!take_option(&ours, flag))
            list_append(&chosen, flag);
    return chosen;
}

static bool host_has_fused_multiply_add(const List *flags)
{
    List command = {0};
    ADD_WORDS(&command, host_compiler(), "-E", "-dM", "-nostdinc", "-x", "c", "/dev/null");
    FOR_EACH (const char, flag, *flags)
        if (starts_with(flag, "-m"))
            list_append(&command, flag);
    const char *path = scratch_path("predefined");
    if (wait_for(start_process(&command, (Streams){.output = path, .errors = "/dev/null"})) != 0)
        return false;
    const Text macros = read_file(path);
    return strstr(text_string(&macros), "#define __FP_FAST_FMA ") != NULL;
}

bool may_fuse(const List *flags)
{
    const char *contraction = last_match(flags, "-ffp-contract=*");
    if (*contraction)
        return ends_with(contraction, "=fast");
    if (has_fast_math(flags))
        return true;
    /* Left to itself, gcc fuses in its GNU dialects, from -O2 up, where the processor can. */
    return !matches(last_match(flags, "-std=*|-ansi"), "-std=c*|-std=iso*|-ansi") &&
           matches(last_match(flags, "-O*"), "-O[2-9sz]*|-Ofast") && host_has_fused_multiply_add(flags);
}
