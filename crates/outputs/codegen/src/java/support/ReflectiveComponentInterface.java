import java.util.Objects;

/** A component that is driven and read by the names in its model. An unknown name is an illegal argument. */
public interface ReflectiveComponentInterface {
    void reset();

    /** Runs one cycle of a child of an asynchronous composite, or of the whole if the name is null. */
    void schedule(String instance);

    default void schedule() {
        schedule(null);
    }

    String[] getPorts();

    String[] getEvents(String port);

    void raiseEvent(String port, String event, Object[] parameters);

    default void raiseEvent(String port, String event) {
        raiseEvent(port, event, null);
    }

    /** Compares as many arguments as are given. */
    boolean isRaisedEvent(String port, String event, Object[] parameters);

    default boolean isRaisedEvent(String port, String event) {
        return isRaisedEvent(port, event, null);
    }

    Object[] getEventParameterValues(String port, String event);

    String[] getRegions();

    String[] getStates(String region);

    boolean isStateActive(String region, String state);

    String[] getVariables();

    Object getValue(String variable);

    default boolean checkVariableValue(String variable, Object expectedValue) {
        return Objects.deepEquals(getValue(variable), expectedValue);
    }

    String[] getComponents();

    ReflectiveComponentInterface getComponent(String component);
}
