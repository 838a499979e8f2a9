/** An adapter with queues, or a composite of them. */
public abstract class AsynchronousComponent extends AbstractComponent {
    private static final long IDLE_MILLISECONDS = 1;

    /** An entry of a queue. */
    public record QueuedMessage(String name, Object[] arguments) {
    }

    private final Object threadLock = new Object();
    private Thread thread;

    protected AsynchronousComponent(long tickNanoseconds) {
        super(tickNanoseconds);
    }

    /** One activation, in which an adapter handles at most one message. */
    public final void schedule() {
        perform(() -> ((AsynchronousComponent) root()).stepPart(this));
    }

    /** Starts a thread that activates this component whenever a message is waiting. */
    public final void start() {
        synchronized (threadLock) {
            if (thread == null || !thread.isAlive()) {
                thread = new Thread(this::serve, getClass().getSimpleName());
                thread.start();
            }
        }
    }

    /** Asks the thread to end after the present activation. */
    public final void interrupt() {
        synchronized (threadLock) {
            if (thread != null) {
                thread.interrupt();
                thread = null;
            }
        }
    }

    /** The outermost component activates each part, since it carries the messages between them. */
    protected void stepPart(AsynchronousComponent part) {
        step();
    }

    private void serve() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                if (isWaiting()) {
                    schedule();
                } else {
                    Thread.sleep(IDLE_MILLISECONDS);
                }
            }
        } catch (InterruptedException end) {
            Thread.currentThread().interrupt();
        }
    }
}
