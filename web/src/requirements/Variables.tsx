import { complain } from "../ui/overlays";
import type { Project, Variable } from "./project";

const CHOICES = {
  role: ["", "input", "output", "internal", "mode", "function"],
  sort: ["", "boolean", "integer", "real"],
};

export function Variables({ project }: { project: Project }) {
  const choice = (variable: Variable, part: "role" | "sort", label: string) => (
    <td>
      <select
        aria-label={`${label} of ${variable.name}`}
        value={variable[part]}
        onChange={(event) =>
          project.change({ declare: { ...variable, [part]: event.currentTarget.value } }).catch(complain)
        }
      >
        {CHOICES[part].map((word) => (
          <option value={word}>{word || "not set"}</option>
        ))}
      </select>
    </td>
  );
  return (
    <div class="scroll fill">
      <table class="grid" aria-label="Variables">
        <thead>
          <tr>
            {["Variable", "Component", "Role", "Type"].map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {project.overview.value?.variables.map((variable) => (
            <tr>
              <td class="mono">
                {variable.name} <span class="dim">{variable.definition && `= ${variable.definition}`}</span>
              </td>
              <td>{variable.component}</td>
              {choice(variable, "role", "Role")}
              {choice(variable, "sort", "Type")}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
