import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The tables behind each reflective class, which fills them in its constructor. */
public abstract class AbstractReflection<T extends AbstractComponent> implements ReflectiveComponentInterface {
    private final T component;
    private final Map<String, String[]> ports = new LinkedHashMap<>();
    private final Map<String, Consumer<Object[]>> inputs = new LinkedHashMap<>();
    private final Map<String, BooleanSupplier> outputs = new LinkedHashMap<>();
    private final Map<String, Supplier<Object[]>> arguments = new LinkedHashMap<>();
    private final Map<String, String[]> regions = new LinkedHashMap<>();
    private final Map<String, Supplier<Object>> variables = new LinkedHashMap<>();
    private final Map<String, ReflectiveComponentInterface> children = new LinkedHashMap<>();
    private ReflectiveComponentInterface wrapped;

    protected AbstractReflection(T component) {
        this.component = component;
    }

    protected final void port(String port, String... events) {
        ports.put(port, events);
    }

    protected final void input(String event, Consumer<Object[]> raise) {
        inputs.put(event, raise);
    }

    protected final void output(String event, BooleanSupplier isRaised, Supplier<Object[]> values) {
        outputs.put(event, isRaised);
        arguments.put(event, values);
    }

    protected final void region(String region, String... states) {
        regions.put(region, states);
    }

    protected final void variable(String variable, Supplier<Object> value) {
        variables.put(variable, value);
    }

    protected final void child(String name, ReflectiveComponentInterface child) {
        children.put(name, child);
    }

    /** An adapter answers for the states and variables of what it wraps. */
    protected final void wraps(String name, ReflectiveComponentInterface child) {
        child(name, child);
        wrapped = child;
    }

    public final T getWrappedComponent() {
        return component;
    }

    @Override
    public final void reset() {
        component.reset();
    }

    @Override
    public final void schedule(String instance) {
        if (component instanceof SynchronousComponent synchronous) {
            synchronous.runCycle();
        } else if (instance == null || wrapped != null) {
            ((AsynchronousComponent) component).schedule();
        } else {
            getComponent(instance).schedule();
        }
    }

    @Override
    public final String[] getPorts() {
        return names(ports);
    }

    @Override
    public final String[] getEvents(String port) {
        return find(ports, "port", port).clone();
    }

    @Override
    public final void raiseEvent(String port, String event, Object[] parameters) {
        find(inputs, "input", port + "." + event).accept(parameters);
    }

    @Override
    public final boolean isRaisedEvent(String port, String event, Object[] parameters) {
        return find(outputs, "output", port + "." + event).getAsBoolean() && (parameters == null
                || Objects.deepEquals(parameters, Arrays.copyOf(getEventParameterValues(port, event), parameters.length)));
    }

    @Override
    public final Object[] getEventParameterValues(String port, String event) {
        return find(arguments, "output", port + "." + event).get();
    }

    @Override
    public final String[] getRegions() {
        return wrapped == null ? names(regions) : wrapped.getRegions();
    }

    @Override
    public final String[] getStates(String region) {
        return wrapped == null ? find(regions, "region", region).clone() : wrapped.getStates(region);
    }

    @Override
    public final boolean isStateActive(String region, String state) {
        return wrapped == null ? component.isStateActive(region, state) : wrapped.isStateActive(region, state);
    }

    @Override
    public final String[] getVariables() {
        return wrapped == null ? names(variables) : wrapped.getVariables();
    }

    @Override
    public final Object getValue(String variable) {
        return wrapped == null ? find(variables, "variable", variable).get() : wrapped.getValue(variable);
    }

    @Override
    public final String[] getComponents() {
        return names(children);
    }

    @Override
    public final ReflectiveComponentInterface getComponent(String name) {
        if (wrapped != null && !children.containsKey(name)) {
            return wrapped.getComponent(name);
        }
        return name.equals("self") && !children.containsKey(name) ? this : find(children, "component", name);
    }

    private static String[] names(Map<String, ?> table) {
        return table.keySet().toArray(new String[0]);
    }

    private static <V> V find(Map<String, V> table, String kind, String name) {
        V found = table.get(name);
        if (found == null) {
            throw new IllegalArgumentException("there is no " + kind + " named " + name);
        }
        return found;
    }
}
