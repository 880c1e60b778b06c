declare module "w3c-xmlserializer" {
  export default function serializeXml(root: Node): string;
}
