package dev.goose.tables;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Scratch;
import dev.goose.annotations.Task;
import dev.goose.annotations.Use;
import dev.goose.tables.ShopColumns.Sale;
import java.nio.file.Path;
import java.util.List;

/** Tables passed between tasks in each of the ways that the language allows. */
@Pipeline
interface Shop {
  record Inputs(Path file, List<Integer> shops) {}

  record Sale(int shop, int item, double price, String note) {}

  record Priced(int shop, double price) {}

  record Item(int item) {}

  record Halves(Table<Sale> cheap, Table<Sale> dear) {}

  record Box(Table<Sale> table) {}

  @Task
  static Table<Sale> sales(Path file) {
    return Table.parquet(file, Sale.class);
  }

  @Task
  static Table<Sale> paid(Table<Sale> sales) {
    return sales.filter(ShopColumns.Sale.PRICE.gt(0.0));
  }

  @Task
  static double takings(Table<Priced> paid) {
    return paid.get(ShopColumns.Priced.PRICE.sum());
  }

  @Task
  static long items(Table<Item> paid) {
    return paid.get(ShopColumns.Item.ITEM.countDistinct());
  }

  @Task(after = "paid")
  static int waits() {
    return 1;
  }

  @Task
  static long broken(Table<Item> paid) {
    return paid.count() / paid.limit(0).count();
  }

  @Task
  static Table<Priced> ofShop(@Each("shops") int shop, Table<Priced> paid) {
    return paid.filter(ShopColumns.Priced.SHOP.eq(shop));
  }

  @Task
  static long perShop(@Each Table<Priced> ofShop) {
    return ofShop.count();
  }

  @Reduce("ofShop")
  static Table<Priced> together(Table<Priced> a, Table<Priced> b) {
    return Table.concat(Priced.class, List.of(a, b));
  }

  @Task
  @Outputs
  static Halves halves(Table<Sale> paid) {
    return new Halves(
        paid.filter(ShopColumns.Sale.PRICE.lt(3.0)), paid.filter(ShopColumns.Sale.PRICE.ge(3.0)));
  }

  @Task
  static long cheapItems(Table<Item> cheap) {
    return cheap.count();
  }

  @Task
  static double cheapTakings(Table<Priced> cheap) {
    return cheap.get(ShopColumns.Priced.PRICE.sum());
  }

  @Task
  static Box box(Table<Sale> paid) {
    return new Box(paid.limit(2));
  }

  @Task
  static long unboxed(Box box, long items) {
    return box.table().count() + items;
  }

  @Use(value = Counting.class, output = "count")
  long counted(@From("paid") Table<Item> rows);

  @Task
  static DataFile copy(Path file, Scratch scratch) {
    DataFile copy = scratch.create("copy.parquet");
    Table.parquet(file, Sale.class).writeParquet(copy.path());
    return copy;
  }

  @Task
  static Table<Sale> copied(DataFile copy) {
    return Table.parquet(copy.path(), Sale.class);
  }

  @Task
  static Table<Item> copiedItems(Table<Item> copied) {
    return copied.filter(ShopColumns.Item.ITEM.gt(1));
  }

  @Task
  static long copiedCount(Table<Item> copiedItems) {
    return copiedItems.count();
  }

  @Task
  static Table<Sale> nothing() {
    return null;
  }

  @Task
  static boolean absent(Table<Item> nothing) {
    return nothing == null;
  }

  @Pipeline
  interface Counting {
    record Inputs(Table<Item> rows) {}

    @Task
    static long count(Table<Item> rows) {
      return rows.count();
    }
  }
}
