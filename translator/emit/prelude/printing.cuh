// Printing from a kernel: records in the log of gpcc/runtime.h, which the host formats.

//@ print to_stdout to_stderr
enum stream_t {
    to_stdout = 1,
    to_stderr = 2
};

// Each of these stores a value at word 'at' of a record, unless that is null, and returns the next word.
template <class Integer>
__device__ inline long put_words(long *record, long at, Integer value)
{
    if (record)
        record[at] = value;
    return at + 1;
}

__device__ inline long put_words(long *record, long at, double value)
{
    return put_words(record, at, __double_as_longlong(value));
}

__device__ inline long put_words(long *record, long at, const char *text)
{
    long length = 0;
    while (text[length])
        length++;
    long words = length / 8 + 1;
    for (long i = 0; record && i < 8 * words; i++)
        ((char *)(record + at))[i] = i < length ? text[i] : 0;
    return at + words;
}

template <class... Values>
__device__ __noinline__ int print(status_t status, stream_t stream, Values... values)
{
    log_t *output = (log_t *)status.log;
    if (!output)
        return 0;
    long at = 2;
    ((at = put_words(nullptr, at, values)), ...);
    unsigned long long size = 8 * at;
    unsigned long long start = atomicAdd(&output->used, size);
    long *record = (long *)(output->bytes + start);
    if (start + size > output->capacity) {
        // A size of zero marks where the whole records end.
        if (start + 8 <= output->capacity)
            record[0] = 0;
        return 0;
    }
    record[0] = size;
    record[1] = stream;
    at = 2;
    ((at = put_words(record, at, values)), ...);
    return 0;
}

//@ print_character
__device__ inline int print_character(status_t status, stream_t stream, int character)
{
    print(status, stream, "%c", character);
    return (unsigned char)character;
}

//@ flush
// The host writes the log out when the kernel ends.
__device__ inline int flush()
{
    return 0;
}

//@ fail_assertion
[[noreturn]] __device__ inline void fail_assertion(status_t status, const char *condition, const char *file,
                                                   unsigned line, const char *function)
{
    // Like the sequential program, report one failure only.
    fault_t *fault = (fault_t *)status.fault;
    if (atomicCAS(&fault->kind, 0ULL, (unsigned long long)fault_abort) == 0)
        print(status, to_stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    abort_program(status);
}
