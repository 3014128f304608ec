// Printing from a kernel: records in the log of gpcc/runtime.h, which the host formats.

//@ print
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
__device__ __noinline__ int print(status_t status, int stream, Values... values)
{
    gpcc_log *output = status.log;
    if (!output)
        return 0;
    long at = 3;
    ((at = put_words(nullptr, at, values)), ...);
    unsigned long long size = 8 * at;
    unsigned long long start = atomicAdd((unsigned long long *)&output->used, size);
    long *record = (long *)(output->bytes + start);
    if (start + size > output->capacity)
        return 0;
    record[0] = size;
    record[1] = status.now;
    record[2] = stream;
    at = 3;
    ((at = put_words(record, at, values)), ...);
    return 0;
}
