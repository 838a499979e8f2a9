/** Real time. Components use it unless they are given another timer. */
public class UnifiedTimer implements UnifiedTimerInterface {
    @Override
    public long nanoTime() {
        return System.nanoTime();
    }
}
