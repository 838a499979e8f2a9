import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What all components share. The outermost one keeps the time, and is the lock, for all inside it.
 *
 * <p>A fault of the model is thrown as a runtime exception. Call {@link #reset} before going on.
 */
public abstract class AbstractComponent {
    private final long tickNanoseconds;
    private final List<Runnable> notifications = new ArrayList<>();
    private AbstractComponent parent;
    private UnifiedTimerInterface timer = new UnifiedTimer();
    private long lastTick = timer.nanoTime();

    protected AbstractComponent(long tickNanoseconds) {
        this.tickNanoseconds = tickNanoseconds;
    }

    /** Replaces the real timer. */
    public final void setTimer(UnifiedTimerInterface timer) {
        AbstractComponent root = root();
        synchronized (root) {
            root.timer = timer;
            root.lastTick = timer.nanoTime();
        }
    }

    /** Enters the initial state, and tells the listeners what that raises. Call it before the first cycle. */
    public final void reset() {
        perform(() -> {
            lastTick = timer.nanoTime();
            restart();
        });
    }

    /** Tells whether a state of this statechart is active. A composite has none. */
    public boolean isStateActive(String region, String state) {
        return false;
    }

    /** Tells whether anything is waiting for a step. */
    public boolean hasPendingEvents() {
        return false;
    }

    /** Only for the component around this one. Others call {@link #reset}. */
    public abstract void restart();

    /** Only for the component around this one. It neither reads the timer nor calls listeners. */
    public abstract void step();

    /** Only for the component around this one. Others advance a {@link VirtualTimerService}. */
    public void elapse(int ticks) {
    }

    protected final <T extends AbstractComponent> T adopt(T child) {
        AbstractComponent component = child;
        component.parent = this;
        return child;
    }

    /** Listeners are called once the work is done and the lock is free, so they may call any component. */
    protected final void perform(Runnable work) {
        AbstractComponent root = root();
        List<Runnable> due;
        synchronized (root) {
            root.notifications.clear();
            root.catchUp();
            work.run();
            due = List.copyOf(root.notifications);
        }
        due.forEach(Runnable::run);
    }

    protected final <T> void tell(List<T> listeners, Consumer<T> news) {
        for (T listener : listeners) {
            root().notifications.add(() -> news.accept(listener));
        }
    }

    final AbstractComponent root() {
        return parent == null ? this : parent.root();
    }

    final boolean isWaiting() {
        AbstractComponent root = root();
        synchronized (root) {
            root.catchUp();
            return hasPendingEvents();
        }
    }

    private void catchUp() {
        long now = timer.nanoTime();
        if (now - lastTick < 0) {
            // A virtual timer has been reset.
            lastTick = now;
        }
        while (now - lastTick >= tickNanoseconds) {
            int ticks = (int) Math.min((now - lastTick) / tickNanoseconds, Integer.MAX_VALUE);
            lastTick += ticks * tickNanoseconds;
            elapse(ticks);
        }
    }
}
