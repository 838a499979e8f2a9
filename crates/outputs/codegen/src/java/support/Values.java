import java.lang.reflect.Array;

/** In the model, records and arrays are values, and arithmetic does not wrap. */
public final class Values {
    /** A record. */
    public interface Copyable {
        Object copy();
    }

    private Values() {
    }

    /** A copy that shares nothing that can change. */
    @SuppressWarnings("unchecked")
    public static <T> T copy(T value) {
        if (value instanceof Copyable copyable) {
            return (T) copyable.copy();
        }
        if (!value.getClass().isArray()) {
            return value;
        }
        int length = Array.getLength(value);
        Object copy = Array.newInstance(value.getClass().getComponentType(), length);
        for (int index = 0; index < length; index++) {
            Array.set(copy, index, copy(Array.get(value, index)));
        }
        return (T) copy;
    }

    public static <T> T[] filled(T[] array, T element) {
        for (int index = 0; index < array.length; index++) {
            array[index] = copy(element);
        }
        return array;
    }

    public static int divide(int dividend, int divisor) {
        return divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
    }

    public static int remainder(int dividend, int divisor) {
        return dividend % divisor;
    }
}
