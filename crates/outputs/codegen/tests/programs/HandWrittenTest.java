import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import network.asynchronous.Network;
import network.asynchronous.ReflectiveNetwork;
import network.types.Colour;
import network.types.DataInterface;
import network.types.Point;
import org.junit.Test;
import roads.ReflectiveComponentInterface;
import roads.VirtualTimerService;
import roads.crossroads.Crossroads;
import roads.crossroads.ReflectiveCrossroads;
import roads.light.Light;
import roads.signals.LampsInterface;

/** Uses the generated classes the way that tests written for Gamma do. */
public class HandWrittenTest {
    private static final class Lamps implements LampsInterface.Listener.Provided {
        final List<String> seen = new ArrayList<>();

        public void raiseRed() { seen.add("red"); }
        public void raiseGreen() { seen.add("green"); }
        public void raiseYellow() { seen.add("yellow"); }
        public void raiseDark() { seen.add("dark"); }
    }

    private static final class Levels implements DataInterface.Listener.Provided {
        final BlockingQueue<Integer> seen = new LinkedBlockingQueue<>();

        public void raiseNumber(int value) { }
        public void raiseLevel(int value, boolean isHigh) { seen.add(value); }
        public void raiseShape(Point point, Colour[] colours) { }
    }

    @Test
    public void listenersHearFullCyclesOnRealTime() throws InterruptedException {
        Crossroads crossroads = new Crossroads();
        Lamps outer = new Lamps();
        Lamps inner = new Lamps();
        crossroads.getMainLamps().registerListener(outer);
        crossroads.getMainLight().getLamps().registerListener(inner);
        crossroads.reset();
        assertEquals(List.of("red"), outer.seen);
        Thread.sleep(1100);
        crossroads.runFullCycle();
        assertEquals(List.of("red", "green"), outer.seen);
        assertEquals(outer.seen, inner.seen);
        assertTrue(crossroads.getMainLight().isStateActive("colour", "Green"));
        assertEquals(List.of(outer), crossroads.getMainLamps().getRegisteredListeners());
    }

    @Test
    public void aPortListensToTheOppositeSide() {
        VirtualTimerService timer = new VirtualTimerService();
        Crossroads crossroads = new Crossroads(timer);
        Light extra = new Light(timer);
        crossroads.getController().getMain().registerListener(extra.getControl());
        crossroads.reset();
        extra.reset();
        timer.elapse(1000);
        crossroads.runCycle();
        extra.runCycle();
        assertTrue(extra.getLamps().isRaisedGreen());
    }

    @Test
    public void reflectionUsesTheNamesOfTheModel() {
        VirtualTimerService timer = new VirtualTimerService();
        ReflectiveCrossroads crossroads = new ReflectiveCrossroads(timer);
        timer.elapse(5000);
        timer.reset();
        crossroads.reset();
        crossroads.raiseEvent("police", "interrupt", new Object[] {});
        crossroads.schedule(null);
        crossroads.schedule();
        assertTrue(crossroads.isRaisedEvent("mainLamps", "yellow", new Object[] {}));
        assertFalse(crossroads.isRaisedEvent("mainLamps", "red", new Object[] {}));
        ReflectiveComponentInterface light = crossroads.getComponent("sideLight");
        assertTrue(light.isStateActive("mode", "Blinking"));
        assertArrayEquals(new String[] {"Lit", "Dark"}, light.getStates("flash"));
        assertArrayEquals(new String[] {"police", "mainLamps", "sideLamps"}, crossroads.getPorts());
    }

    @Test
    public void reflectionCarriesValuesThroughQueues() {
        ReflectiveNetwork system = new ReflectiveNetwork(new network.VirtualTimerService());
        system.reset();
        system.schedule("relay");
        Point point = new Point(4, new Colour[] {Colour.BLUE, Colour.RED});
        system.raiseEvent("input", "shape", new Object[] {point, point.getTags()});
        Point sent = point.copy();
        point.tags[0] = Colour.GREEN;
        system.schedule("relay");
        assertTrue(system.isRaisedEvent("output", "shape", new Object[] {sent, sent.getTags()}));
        assertFalse(system.isRaisedEvent("output", "shape", new Object[] {point}));
        assertTrue(system.getComponent("relay").checkVariableValue("last", sent));
    }

    @Test
    public void aThreadHandlesMessagesUntilItIsInterrupted() throws InterruptedException {
        Network system = new Network(new network.VirtualTimerService());
        Levels levels = new Levels();
        system.getOutput().registerListener(levels);
        system.reset();
        system.start();
        try {
            assertEquals(Integer.valueOf(0), levels.seen.poll(30, TimeUnit.SECONDS));
            system.getInput().raiseNumber(42);
            assertEquals(Integer.valueOf(42), levels.seen.poll(30, TimeUnit.SECONDS));
        } finally {
            system.interrupt();
        }
    }
}
