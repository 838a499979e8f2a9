/** A statechart, or a composite of them, that runs in cycles. */
public abstract class SynchronousComponent extends AbstractComponent {
    protected SynchronousComponent(long tickNanoseconds) {
        super(tickNanoseconds);
    }

    /** Runs one cycle on the inputs that have been raised since the last. */
    public final void runCycle() {
        perform(this::step);
    }

    /** Runs cycles until no event is in flight, which may be never. */
    public final void runFullCycle() {
        do {
            runCycle();
        } while (isWaiting());
    }
}
