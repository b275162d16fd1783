// SPDX-License-Identifier: GPL-2.0-only
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.*;
import java.util.stream.*;

/**
 * Keeps HotSpot's own code busy. Much of the class library gets hot, which is work for the
 * compilers, and objects outlive a few collections, which is work for the collector.
 */
public class Busy {
    record Order(int id, String customer, List<Integer> items) {}

    static final int ROUNDS = 30;
    static final Pattern NUMBER = Pattern.compile("[a-z]+(\\d+)");

    static List<Order> makeOrders(Random random) {
        return IntStream.range(0, 60_000)
            .mapToObj(id -> new Order(id, "customer" + random.nextInt(20_000),
                                      random.ints(4, 0, 100_000).boxed().toList()))
            .collect(Collectors.toList());
    }

    static long summarise(List<Order> orders) {
        Map<String, List<Order>> byCustomer = orders.stream().collect(
            Collectors.groupingBy(Order::customer, TreeMap::new, Collectors.toList()));
        Map<Integer, Integer> sold = new ConcurrentHashMap<>();
        PriorityQueue<String> lines = new PriorityQueue<>();
        BigInteger sum = BigInteger.ONE;

        orders.forEach(order -> order.items().forEach(item -> sold.merge(item, 1, Integer::sum)));
        for (var entry : byCustomer.entrySet()) {
            Matcher match = NUMBER.matcher(entry.getKey());

            if (match.matches())
                sum = sum.add(new BigInteger(match.group(1)).pow(5));
            lines.add(String.format("%6d %s", entry.getValue().size(), entry.getKey()));
        }
        return sold.size() + sum.bitLength() + lines.peek().length();
    }

    public static void main(String[] arguments) {
        Deque<List<Order>> recent = new ArrayDeque<>();
        long total = 0;

        for (int round = 0; round < ROUNDS; round++) {
            recent.add(makeOrders(new Random(round)));
            if (recent.size() > 8)
                recent.remove();
            total += summarise(recent.getLast());
        }
        System.out.println(total);
    }
}
