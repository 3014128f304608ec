// C's complex numbers, with the very operations that gcc performs on x86-64.

//@ complex
template <class T>
struct complex {
    T re, im;

    __device__ explicit operator bool() const
    {
        return re != 0 || im != 0;
    }
};

template <class T>
__device__ inline complex<T> operator-(complex<T> z)
{
    return {-z.re, -z.im};
}

template <class T>
__device__ inline complex<T> operator~(complex<T> z)
{
    return {z.re, -z.im};
}

template <class T>
__device__ inline complex<T> operator+(complex<T> z, complex<T> w)
{
    return {z.re + w.re, z.im + w.im};
}

template <class T>
__device__ inline complex<T> operator+(complex<T> z, T x)
{
    return {z.re + x, z.im};
}

template <class T>
__device__ inline complex<T> operator+(T x, complex<T> z)
{
    return {x + z.re, z.im};
}

template <class T>
__device__ inline complex<T> operator-(complex<T> z, complex<T> w)
{
    return {z.re - w.re, z.im - w.im};
}

template <class T>
__device__ inline complex<T> operator-(complex<T> z, T x)
{
    return {z.re - x, z.im};
}

template <class T>
__device__ inline complex<T> operator-(T x, complex<T> z)
{
    return {x - z.re, -z.im};
}

template <class T>
__device__ inline complex<T> operator*(complex<T> z, T x)
{
    return {z.re * x, z.im * x};
}

template <class T>
__device__ inline complex<T> operator*(T x, complex<T> z)
{
    return {x * z.re, x * z.im};
}

template <class T>
__device__ inline complex<T> operator/(complex<T> z, T x)
{
    return {z.re / x, z.im / x};
}

template <class T>
__device__ inline bool operator==(complex<T> z, complex<T> w)
{
    return z.re == w.re && z.im == w.im;
}

template <class T>
__device__ inline bool operator==(complex<T> z, T x)
{
    return z.re == x && z.im == 0;
}

template <class T>
__device__ inline bool operator==(T x, complex<T> z)
{
    return z == x;
}

template <class T, class U>
__device__ inline bool operator!=(complex<T> z, U other)
{
    return !(z == other);
}

template <class T>
__device__ inline bool operator!=(T x, complex<T> z)
{
    return !(z == x);
}

// The direction of a number with an infinite part.
template <class T>
__device__ inline complex<T> direction_of(complex<T> z)
{
    return {copysign(T(isinf(z.re) ? 1 : 0), z.re), copysign(T(isinf(z.im) ? 1 : 0), z.im)};
}

template <class T>
__device__ inline bool is_infinite(complex<T> z)
{
    return isinf(z.re) || isinf(z.im);
}

template <class T>
__device__ inline complex<T> without_nan(complex<T> z)
{
    return {isnan(z.re) ? copysign(T(0), z.re) : z.re, isnan(z.im) ? copysign(T(0), z.im) : z.im};
}

// Annex G of the C standard: a product with an infinite factor is infinite, not NaN.
template <class T>
__device__ __noinline__ complex<T> recover_product(complex<T> z, complex<T> w, complex<T> product)
{
    bool overflows = isinf(z.re * w.re) || isinf(z.im * w.im) || isinf(z.re * w.im) || isinf(z.im * w.re);
    if (!is_infinite(z) && !is_infinite(w) && !overflows)
        return product;
    z = is_infinite(z) ? direction_of(z) : without_nan(z);
    w = is_infinite(w) ? direction_of(w) : without_nan(w);
    return infinity<T>() * complex<T>{z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

template <class T>
__device__ inline complex<T> operator*(complex<T> z, complex<T> w)
{
    complex<T> product = {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
    return isnan(product.re) && isnan(product.im) ? recover_product(z, w, product) : product;
}

// Floats are divided in double precision, where nothing overflows.
template <class T>
__device__ inline complex<T> widened_quotient(complex<T> z, complex<T> w)
{
    double a = z.re, b = z.im, c = w.re, d = w.im;
    double square = c * c + d * d;
    return {T((a * c + b * d) / square), T((b * c - a * d) / square)};
}

// Smith's method, after scaling both numbers away from overflow and underflow.
template <class T>
__device__ inline complex<T> scaled_quotient(complex<T> &z, complex<T> &w)
{
    constexpr T huge = 0x1.fffffffffffffp1022, tiny = 0x1p-1022, epsilon = 0x1p-52, safe = huge * epsilon;
    bool is_steep = fabs(w.re) < fabs(w.im);
    if (fabs(is_steep ? w.im : w.re) >= huge) {
        z = z * T(0.5);
        w = w * T(0.5);
    }
    T larger = fabs(is_steep ? w.im : w.re);
    bool has_tiny_part = (fabs(z.re) < tiny && fabs(z.im) < safe) || (fabs(z.im) < tiny && fabs(z.re) < safe);
    if (larger < epsilon || (has_tiny_part && larger < safe)) {
        z = z * (1 / epsilon);
        w = w * (1 / epsilon);
    }
    T a = z.re, b = z.im, c = w.re, d = w.im;
    T ratio = is_steep ? c / d : d / c;
    T divisor = is_steep ? c * ratio + d : d * ratio + c;
    if (fabs(ratio) > tiny)
        return (is_steep ? complex<T>{a * ratio + b, b * ratio - a}
                         : complex<T>{b * ratio + a, b - a * ratio}) /
               divisor;
    return (is_steep ? complex<T>{c * (a / d) + b, c * (b / d) - a}
                     : complex<T>{a + d * (b / c), b - d * (a / c)}) /
           divisor;
}

template <class T>
__device__ inline complex<T> operator/(complex<T> z, complex<T> w)
{
    complex<T> quotient;
    if constexpr (sizeof(T) == 4)
        quotient = widened_quotient(z, w);
    else
        quotient = scaled_quotient(z, w);
    if (!isnan(quotient.re) || !isnan(quotient.im))
        return quotient;
    // Annex G again, for zeros and infinities.
    if (!w && !(isnan(z.re) && isnan(z.im)))
        return copysign(infinity<T>(), w.re) * z;
    T scale;
    if (is_infinite(z) && isfinite(w.re) && isfinite(w.im)) {
        z = direction_of(z);
        scale = infinity<T>();
    } else if (is_infinite(w) && isfinite(z.re) && isfinite(z.im)) {
        w = direction_of(w);
        scale = 0;
    } else {
        return quotient;
    }
    return scale * complex<T>{z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im};
}

template <class T>
__device__ inline complex<T> operator/(T x, complex<T> z)
{
    return complex<T>{x, 0} / z;
}

template <class T, class U>
__device__ inline complex<T> operator+=(complex<T> &z, U other)
{
    return z = z + other;
}

template <class T, class U>
__device__ inline complex<T> operator-=(complex<T> &z, U other)
{
    return z = z - other;
}

template <class T, class U>
__device__ inline complex<T> operator*=(complex<T> &z, U other)
{
    return z = z * other;
}

template <class T, class U>
__device__ inline complex<T> operator/=(complex<T> &z, U other)
{
    return z = z / other;
}

//@ complex_cast
template <class T, class U>
__device__ inline complex<T> complex_cast(complex<U> z)
{
    return {(T)z.re, (T)z.im};
}

//@ plain_product
// Under -fcx-limited-range and -fcx-fortran-rules, nothing is done about infinities.
template <class T>
__device__ inline complex<T> plain_product(complex<T> z, complex<T> w)
{
    return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

//@ plain_quotient
// Under -fcx-limited-range.
template <class T>
__device__ inline complex<T> plain_quotient(complex<T> z, complex<T> w)
{
    return complex<T>{z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im} / (w.re * w.re + w.im * w.im);
}

//@ smith_quotient
// Under -fcx-fortran-rules.
template <class T>
__device__ inline complex<T> smith_quotient(complex<T> z, complex<T> w)
{
    if (fabs(w.re) < fabs(w.im)) {
        T ratio = w.re / w.im;
        return complex<T>{z.re * ratio + z.im, z.im * ratio - z.re} / (w.re * ratio + w.im);
    }
    T ratio = w.im / w.re;
    return complex<T>{z.im * ratio + z.re, z.im - z.re * ratio} / (w.im * ratio + w.re);
}
