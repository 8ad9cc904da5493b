import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.jcajce.spec.LMSHSSKeyGenParameterSpec;
import org.bouncycastle.jcajce.spec.LMSKeyGenParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pqc.jcajce.spec.XMSSMTParameterSpec;
import org.bouncycastle.pqc.jcajce.spec.XMSSParameterSpec;

/**
 * {@code java Peer.java sign|verify SET...} signs or verifies the file {@code msg}. An XMSS set is
 * named as Bouncy Castle's constant for it, and any other as hbsig names it. So are its files.
 */
public class Peer {
    public static void main(String[] args) throws Exception {
        var provider = new BouncyCastleProvider();
        Security.addProvider(provider);
        System.out.println("Bouncy Castle " + provider.getVersionStr());
        for (String set : List.of(args).subList(1, args.length)) {
            String algorithm = set.contains("-") ? "LMS" : set.startsWith("XMSSMT") ? "XMSSMT" : "XMSS";
            switch (args[0]) {
                case "sign" -> sign(algorithm, set);
                case "verify" -> verify(algorithm, set);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    static AlgorithmParameterSpec parameters(String algorithm, String set) throws Exception {
        if (!algorithm.equals("LMS")) {
            Class<?> sets = algorithm.equals("XMSS") ? XMSSParameterSpec.class : XMSSMTParameterSpec.class;
            return (AlgorithmParameterSpec) sets.getField(set).get(null);
        }
        // Such as SHA256, M32 and H10_W4+H5_W8.
        String[] parts = set.substring(4).split("_", 3);
        String hash = (parts[0].equals("SHAKE") ? "shake256-n" : "sha256-n") + parts[1].substring(1);
        var levels = new ArrayList<LMSKeyGenParameterSpec>();
        for (String level : parts[2].toLowerCase().split("\\+")) {
            String[] numbers = level.split("_");
            levels.add(LMSKeyGenParameterSpec.fromNames("lms-" + hash + "-" + numbers[0], hash + "-" + numbers[1]));
        }
        return levels.size() == 1
            ? levels.get(0)
            : new LMSHSSKeyGenParameterSpec(levels.toArray(LMSKeyGenParameterSpec[]::new));
    }

    static void sign(String algorithm, String set) throws Exception {
        var generator = KeyPairGenerator.getInstance(algorithm, "BC");
        generator.initialize(parameters(algorithm, set));
        var pair = generator.generateKeyPair();
        Files.write(Path.of(set + ".bc.der"), pair.getPublic().getEncoded());
        Files.write(Path.of(set + ".bc.key"), pair.getPrivate().getEncoded());

        var signer = Signature.getInstance(algorithm, "BC");
        signer.initSign(pair.getPrivate());
        // The last is kept: leaf 33 has an index that is not zero in two layers of height 5.
        for (int leaf = 0; leaf <= (set.contains("20d4") || set.contains("+") ? 33 : 1); leaf++) {
            signer.update(read("msg"));
            Files.write(Path.of(set + ".bc.sig"), signer.sign());
        }
    }

    static void verify(String algorithm, String set) throws Exception {
        var encoded = new X509EncodedKeySpec(read(set + ".der"));
        var key = KeyFactory.getInstance(algorithm, "BC").generatePublic(encoded);
        for (String name : List.of(set + ".sig", set + ".sig.bad")) {
            var verifier = Signature.getInstance(algorithm, "BC");
            verifier.initVerify(key);
            verifier.update(read("msg"));
            System.out.println(name + " " + verifier.verify(read(name)));
        }
    }

    static byte[] read(String name) throws Exception {
        return Files.readAllBytes(Path.of(name));
    }
}
