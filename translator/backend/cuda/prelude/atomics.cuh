// '*target = *target op value' as one step, for every arithmetic type.

//@ update_under_lock
static __device__ int update_lock;

// For values that no atomic instruction covers: wider than 8 bytes, or misaligned.
template <class Operation, class T>
__device__ __noinline__ void update_under_lock(T *target, typename same_as<T>::type value)
{
    volatile char *bytes = (volatile char *)target;
    while (atomicCAS(&update_lock, 0, 1) != 0)
        continue;
    __threadfence();
    T current;
    for (unsigned i = 0; i < sizeof(T); i++)
        ((char *)&current)[i] = bytes[i];
    current = Operation::apply(current, value);
    for (unsigned i = 0; i < sizeof(T); i++)
        bytes[i] = ((char *)&current)[i];
    __threadfence();
    atomicExch(&update_lock, 0);
}

//@ atomic
// Swaps the whole word that holds the target, until no other thread has come between.
template <class Operation, class Word, class T>
__device__ inline void swap_until_done(T *target, T value)
{
    unsigned offset = (unsigned long)target % sizeof(Word);
    Word *word = (Word *)((char *)target - offset);
    Word mask = ~Word(0) >> 8 * (sizeof(Word) - sizeof(T));
    Word seen = *(volatile Word *)word;
    for (;;) {
        Word bits = seen >> 8 * offset & mask;
        T current;
        memcpy(&current, &bits, sizeof(T));
        current = Operation::apply(current, value);
        memcpy(&bits, &current, sizeof(T));
        Word expected = seen, wanted = (seen & ~(mask << 8 * offset)) | bits << 8 * offset;
        if (wanted == expected)
            return;
        seen = atomicCAS(word, expected, wanted);
        if (seen == expected)
            return;
    }
}

template <class Operation, class T>
__device__ inline void apply_atomically(Operation, T *target, T value)
{
    if constexpr (sizeof(T) > 8 || alignof(T) < sizeof(T))
        update_under_lock<Operation>(target, value);
    else if constexpr (sizeof(T) == 8)
        swap_until_done<Operation, unsigned long long>(target, value);
    else
        swap_until_done<Operation, unsigned>(target, value);
}

// The cases that CUDA has instructions for.
#define GP_NATIVE_ATOMIC(Operation, function, T, Native)                                                     \
    __device__ inline void apply_atomically(Operation, T *target, T value)                                   \
    {                                                                                                        \
        function((Native *)target, (Native)value);                                                           \
    }
#define GP_INTEGER_ATOMICS(Operation, function, SignedLong)                                                  \
    GP_NATIVE_ATOMIC(Operation, function, int, int)                                                          \
    GP_NATIVE_ATOMIC(Operation, function, unsigned, unsigned)                                                \
    GP_NATIVE_ATOMIC(Operation, function, long, SignedLong)                                                  \
    GP_NATIVE_ATOMIC(Operation, function, unsigned long, unsigned long long)
GP_INTEGER_ATOMICS(plus, atomicAdd, unsigned long long)
GP_INTEGER_ATOMICS(bit_and, atomicAnd, unsigned long long)
GP_INTEGER_ATOMICS(bit_or, atomicOr, unsigned long long)
GP_INTEGER_ATOMICS(bit_xor, atomicXor, unsigned long long)
GP_INTEGER_ATOMICS(least, atomicMin, long long)
GP_INTEGER_ATOMICS(greatest, atomicMax, long long)

__device__ inline void apply_atomically(plus, double *target, double value)
{
    atomicAdd(target, value);
}

// The instruction for floats flushes subnormals to zero. From 2^-101 up, a term rounds a subnormal target
// away, and cannot cancel to leave one.
__device__ inline void apply_atomically(plus, float *target, float value)
{
    if (fabs(value) < 0x1p-101f)
        swap_until_done<plus, unsigned>(target, value);
    else
        atomicAdd(target, value);
}

// A sum of numbers with two parts is a sum for each part.
template <template <class> class Pair, class T>
__device__ inline void apply_atomically(plus, Pair<T> *target, Pair<T> value)
{
    apply_atomically(plus(), &target->re, value.re);
    apply_atomically(plus(), &target->im, value.im);
}

template <class Operation, class T>
__device__ inline void atomic(T *target, typename same_as<T>::type value)
{
    apply_atomically(Operation(), target, value);
}

//@ locked_update
// For a target that may be misaligned, and then takes the lock.
template <class Operation, class T>
__device__ inline void locked_update(T *target, typename same_as<T>::type value)
{
    if (is_aligned(target))
        atomic<Operation>(target, value);
    else
        update_under_lock<Operation>(target, value);
}
