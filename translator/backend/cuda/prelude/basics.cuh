// The runtime's types, and what C has but C++ spells otherwise. See backend/cuda/prelude.h for the format.

//@ status_t
typedef gpcc_status status_t;

//@ marks_t
typedef gpcc_marks marks_t;

//@ bounds_t
typedef gpcc_bounds bounds_t;

//@ map_t
typedef gpcc_map map_t;

//@ copies_t
typedef gpcc_copies copies_t;

//@ rank_in_block threads_in_block block_rank blocks_in_grid thread_rank
__device__ inline unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned threads_in_block()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ inline long block_rank()
{
    return ((long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ inline long blocks_in_grid()
{
    return (long)gridDim.x * gridDim.y * gridDim.z;
}

__device__ inline long thread_rank()
{
    return block_rank() * threads_in_block() + rank_in_block();
}

//@ same_as
// Keeps an argument out of template deduction.
template <class T>
struct same_as {
    typedef T type;
};

//@ minimum
template <class T>
__device__ inline T minimum(T first, T second)
{
    return second < first ? second : first;
}

//@ maximum
template <class T>
__device__ inline T maximum(T first, T second)
{
    return second > first ? second : first;
}

//@ store
// An assignment that works for arrays too.
template <class T>
__device__ inline T &store(T &target, const typename same_as<T>::type &value)
{
    memcpy(&target, &value, sizeof(T));
    return target;
}

//@ store_bits
// Assigns to a bit-field. Unlike '=', it leaves the other bytes of the word to other threads.
template <class T, long first, int width>
__device__ inline T store_bits(void *record, T value)
{
    unsigned char *bytes = (unsigned char *)record;
    for (int done = 0; done < width;) {
        int shift = (first + done) % 8, count = minimum(8 - shift, width - done);
        unsigned mask = ((1 << count) - 1) << shift;
        unsigned char &byte = bytes[(first + done) / 8];
        byte = (byte & ~mask) | ((unsigned long)value >> done << shift & mask);
        done += count;
    }
    unsigned long top = (unsigned long)value << (64 - width);
    return (T)-1 < 0 ? (long)top >> (64 - width) : top >> (64 - width);
}

//@ zeroed
template <class T>
__device__ inline T zeroed()
{
    T value;
    memset(&value, 0, sizeof value);
    return value;
}

//@ unaligned
// Reaches a value at any address, a byte at a time.
template <class T>
struct __attribute__((packed)) packed_value {
    T value;
};

template <class T>
__device__ inline packed_value<T> *unaligned(T *pointer)
{
    return (packed_value<T> *)pointer;
}

//@ is_aligned
template <class T>
__device__ inline bool is_aligned(const T *pointer)
{
    return (unsigned long)pointer % alignof(T) == 0;
}

//@ load_anywhere
// A byte at a time, but only if need be.
template <class T>
__device__ inline T load_anywhere(const T *pointer)
{
    if (is_aligned(pointer))
        return *pointer;
    T value;
    for (unsigned i = 0; i < sizeof(T); i++)
        ((char *)&value)[i] = ((const char *)pointer)[i];
    return value;
}

//@ store_anywhere
template <class T>
__device__ inline T store_anywhere(T *pointer, typename same_as<T>::type value)
{
    if (is_aligned(pointer))
        return *pointer = value;
    for (unsigned i = 0; i < sizeof(T); i++)
        ((char *)pointer)[i] = ((const char *)&value)[i];
    return value;
}

//@ to_integer
// A cast that gives what x86 gives when the value is out of range, where a GPU would saturate.
template <class T, class Real>
__device__ inline T to_integer(Real x)
{
    constexpr bool is_signed = (T)-1 < 0;
    constexpr Real int_limit = 2147483648.0, long_limit = 9223372036854775808.0;
    if constexpr (sizeof(T) < 4 || (sizeof(T) == 4 && is_signed))
        return (T)(fabs(x) < int_limit ? (int)x : -2147483647 - 1);
    else if constexpr (sizeof(T) == 4 || (sizeof(T) == 8 && is_signed))
        return (T)(fabs(x) < long_limit ? (long)x : -9223372036854775807L - 1);
    else if constexpr (sizeof(T) == 8)
        return x >= long_limit ? to_integer<long>(x - long_limit) ^ (1UL << 63) : to_integer<long>(x);
    else
        return (T)x;
}

//@ c_memmove
__device__ inline void *c_memmove(void *target, const void *source, unsigned long size)
{
    char *to = (char *)target;
    const char *from = (const char *)source;
    for (unsigned long i = 0; i < size; i++) {
        unsigned long k = to < from ? i : size - 1 - i;
        to[k] = from[k];
    }
    return target;
}
