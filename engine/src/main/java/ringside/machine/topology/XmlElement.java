package ringside.machine.topology;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;

/** An element that knows its line, which the JDK's DOM does not. */
record XmlElement(
    String tag,
    int line,
    Map<String, String> attributes,
    List<XmlElement> children,
    StringBuilder content) {

  static final Pattern START = Pattern.compile("^ *<(\\?xml|!DOCTYPE topology|topology|system\\b)");
  private static final int MAX_NODES = 1_000_000;
  private static final Pattern END = Pattern.compile("</(topology|system)>");

  /** Reads the document between the shell prompts. It opens no DTD and expands no entity. */
  static XmlElement root(SavedText text) {
    int start = text.find(START);
    int end = text.find(END, start);
    List<String> lines = text.lines().subList(start, end < 0 ? text.lines().size() : end + 1);
    TreeBuilder builder = new TreeBuilder(text, start);
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
      factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      var parser = factory.newSAXParser();
      parser.setProperty("http://xml.org/sax/properties/declaration-handler", builder);
      parser.parse(new InputSource(new StringReader(String.join("\n", lines).strip())), builder);
    } catch (SAXParseException e) {
      throw text.fault(
          start + Math.max(0, e.getLineNumber() - 1),
          "the XML is cut off or damaged (%s); save it again".formatted(e.getMessage()));
    } catch (SAXException | IOException | ParserConfigurationException e) {
      throw text.fault(start, "the XML cannot be read (" + e.getMessage() + ")");
    }
    return builder.open.getFirst().children.getFirst();
  }

  /** Empty where the element has no such attribute. */
  String get(String attribute) {
    return attributes.getOrDefault(attribute, "");
  }

  List<XmlElement> children(String childTag) {
    return children.stream().filter(child -> child.tag.equals(childTag)).toList();
  }

  private static final class TreeBuilder extends DefaultHandler2 {
    private final Deque<XmlElement> open = new ArrayDeque<>();
    private final SavedText text;
    private final int firstLine;
    private int nodeCount;
    private @Nullable Locator locator;

    TreeBuilder(SavedText text, int firstLine) {
      this.text = text;
      this.firstLine = firstLine;
      open.push(new XmlElement("", firstLine, Map.of(), new ArrayList<>(), new StringBuilder()));
    }

    @Override
    public void setDocumentLocator(Locator locator) {
      this.locator = locator;
    }

    @Override
    public void startElement(String uri, String localName, String tag, Attributes given) {
      nodeCount += 1 + given.getLength();
      if (nodeCount > MAX_NODES) {
        throw text.fault(
            firstLine,
            "a topology has at most %s XML elements and attributes; save one machine"
                .formatted(MAX_NODES));
      }
      Map<String, String> attributes = new HashMap<>();
      for (int i = 0; i < given.getLength(); i++) {
        attributes.put(given.getQName(i), given.getValue(i));
      }
      int line = firstLine + (locator == null ? 0 : locator.getLineNumber() - 1);
      var element = new XmlElement(tag, line, attributes, new ArrayList<>(), new StringBuilder());
      open.getFirst().children.add(element);
      open.push(element);
    }

    @Override
    public void endElement(String uri, String localName, String tag) {
      open.pop();
    }

    @Override
    public void characters(char[] characters, int start, int length) {
      open.getFirst().content.append(characters, start, length);
    }

    @Override
    public void internalEntityDecl(String name, String value) throws SAXException {
      throw new SAXParseException("a topology declares no entities", locator);
    }

    @Override
    public void externalEntityDecl(String name, String publicId, String systemId)
        throws SAXException {
      internalEntityDecl(name, "");
    }
  }
}
