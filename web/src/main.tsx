import "./ui/theme.css";
import { render } from "preact";
import { Studio } from "./workspace/Studio";

render(<Studio />, document.body);
