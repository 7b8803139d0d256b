import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Prints the tokens of FOLDER/text.txt, after TOKENIZER, lower case and FOLDER/out as synonyms. */
class ReadSynonyms {
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        Analyzer analyzer = CustomAnalyzer.builder(folder)
            .withTokenizer(arguments[1])
            .addTokenFilter("lowercase")
            .addTokenFilter("synonymGraph", "synonyms", "out", "tokenizerFactory", arguments[2])
            .build();
        TokenStream tokens = analyzer.tokenStream("", Files.readString(folder.resolve("text.txt")));
        CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
        tokens.reset();
        while (tokens.incrementToken()) System.out.println(term);
    }
}
