/** Where a component reads the time. */
public interface UnifiedTimerInterface {
    /** The nanoseconds since some fixed moment. */
    long nanoTime();
}
