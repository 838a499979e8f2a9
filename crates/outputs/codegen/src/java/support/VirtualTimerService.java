import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when it is told to. */
public class VirtualTimerService implements UnifiedTimerInterface {
    private final AtomicLong now = new AtomicLong();

    public void elapse(long milliseconds) {
        elapse(milliseconds, TimeUnit.MILLISECONDS);
    }

    public void elapse(long amount, TimeUnit unit) {
        if (amount < 0) {
            throw new IllegalArgumentException("time cannot go back");
        }
        now.addAndGet(unit.toNanos(amount));
    }

    /** Call it before resetting the component. */
    public void reset() {
        now.set(0);
    }

    @Override
    public long nanoTime() {
        return now.get();
    }
}
