/** A class that only the workflow's lib folder has. */
public class Marker {
  public static String text() {
    return "from lib";
  }
}
