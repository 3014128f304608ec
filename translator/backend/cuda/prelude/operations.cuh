// The operations that atomics and subgroups fold values with.

//@ plus
struct plus {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first + second;
    }
};

//@ times
struct times {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first * second;
    }
};

//@ divided_by
struct divided_by {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first / second;
    }
};

//@ bit_and
struct bit_and {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first & second;
    }
};

//@ bit_or
struct bit_or {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first | second;
    }
};

//@ bit_xor
struct bit_xor {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return first ^ second;
    }
};

//@ least
struct least {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return minimum(first, second);
    }
};

//@ greatest
struct greatest {
    template <class T>
    __device__ static T apply(T first, T second)
    {
        return maximum(first, second);
    }
};
